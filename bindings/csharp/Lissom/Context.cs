using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading;
using Lissom.Native;
using ThreadState = Lissom.Native.ThreadState;

namespace Lissom
{
    /// <summary>Owns graphs, characters and the rest. Its calls take turns, from any threads.</summary>
    public sealed unsafe partial class Context : IDisposable
    {
        private readonly object gate = new();
        private readonly Dictionary<uint, WeakReference<Handle>> handles = new();
        private readonly ConcurrentQueue<Handle> dropped = new();
        private readonly HashSet<IDisposable> owned = new();
        private volatile bool hasDropped;
        private GCHandle self;
        private int depth;

        /// <summary>All that its calls take and give is in `convention`.</summary>
        public Context(Convention convention = default)
        {
            if (IntPtr.Size != 8) throw new PlatformNotSupportedException("lissom needs a 64-bit process");
            Convention = convention;
            var options = new RawContextOptions { Convention = &convention };
            void* pointer;
            var status = Raw.lissom_context_create(&options, &pointer);
            if (status != ErrorCode.Ok)
                throw new LissomException(status, "could not make a context: Up and Forward must be two different axes, and UnitsPerMetre from 0.001 to 1000");
            Pointer = pointer;
            self = GCHandle.Alloc(this, GCHandleType.Weak);
        }

        ~Context() => Free();

        /// <summary>The native library's, such as "0.2.0".</summary>
        public static string Version => Names.Decode(Raw.lissom_version());

        /// <summary>The instruction set in use, such as "avx2".</summary>
        public static string ActiveSimd => Names.Decode(Raw.lissom_active_simd());

        public Convention Convention { get; }

        public bool IsDisposed => Pointer == null;

        internal void* Pointer { get; private set; }

        internal void* User => (void*)GCHandle.ToIntPtr(self);

        internal Names Names { get; } = new();

        /// <summary>The crowds that are being evaluated outside the lock.</summary>
        internal List<Handle> Evaluating { get; } = new(4);

        /// <summary>Frees all that was made in it.</summary>
        public void Dispose()
        {
            lock (gate)
            {
                if (depth > 0 || Evaluating.Count > 0)
                    throw new InvalidOperationException("a context cannot be disposed of while one of its frames runs");
                Free();
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>Makes the type known to all that the context loads from now on.</summary>
        public void RegisterNode(NodeType type)
        {
            using var call = Enter();
            call.Check(Raw.lissom_register_node(call.Pointer, call.Put(Twins.Write(call, type))));
        }

        /// <summary>Where a character ends up after a movement.</summary>
        public WorldTransform Moved(WorldTransform from, RootMotion motion)
        {
            var convention = Convention;
            var status = Raw.lissom_convention_moved(&convention, &from, &motion, &from);
            return status == ErrorCode.Ok ? from : throw new LissomException(status, "could not apply the motion");
        }

        internal Call Enter()
        {
            var thread = ThreadState.Current;
            Monitor.Enter(gate);
            ++depth;
            try
            {
                if (IsDisposed) throw new ObjectDisposedException(nameof(Context));
                if (hasDropped && depth == 1) DestroyDropped();
                return new Call(this, thread);
            }
            catch
            {
                Leave();
                throw;
            }
        }

        internal void Leave()
        {
            --depth;
            Monitor.Exit(gate);
        }

        internal void Add(Handle handle) => handles[handle.Id] = new WeakReference<Handle>(handle);

        internal Handle? Find(uint id) =>
            handles.TryGetValue(id, out var weak) && weak.TryGetTarget(out var handle) ? handle : null;

        /// <summary>Has it disposed of with the context, if not before.</summary>
        internal void Own(IDisposable resource) => owned.Add(resource);

        internal void Release(IDisposable resource)
        {
            if (owned.Remove(resource)) resource.Dispose();
        }

        internal void Drop(Handle handle)
        {
            dropped.Enqueue(handle);
            hasDropped = true;
        }

        internal void DisposeOf(Handle handle)
        {
            lock (gate)
            {
                if (handle.IsDisposed) return;
                if (Evaluating.Contains(handle)) throw new InvalidOperationException("the crowd is being evaluated");
                using var call = Enter();
                call.Check(Destroy(handle));
            }
        }

        private ErrorCode Destroy(Handle handle)
        {
            var status = handle.Id == 0 ? ErrorCode.Ok : handle.Destroy(Pointer);
            if (status == ErrorCode.Ok && handles.Remove(handle.Id)) handle.OnDestroyed();
            return status;
        }

        /// <summary>One that was dropped in an open frame is refused, and goes with the context.</summary>
        private void DestroyDropped()
        {
            hasDropped = false;
            while (dropped.TryDequeue(out var handle)) Destroy(handle);
        }

        private void Free()
        {
            lock (gate)
            {
                if (IsDisposed) return;
                Raw.lissom_context_destroy(Pointer);
                Pointer = null;
                self.Free();
                foreach (var resource in owned) resource.Dispose();
                owned.Clear();
            }
        }

        /// <summary>Locks two contexts in one order for all threads, so that none deadlocks.</summary>
        internal Graph Share(Graph graph)
        {
            var (first, second) = Pointer < graph.Context.Pointer ? (this, graph.Context) : (graph.Context, this);
            using var outer = first.Enter();
            using var inner = second.Enter();
            using var source = graph.Context.Enter();
            using var call = Enter();
            uint shared;
            call.Check(Raw.lissom_graph_share(call.Pointer, source.Pointer, source.Id(graph), &shared));
            return new Graph(call, shared);
        }
    }
}
