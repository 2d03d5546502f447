using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lissom.Native
{
    /// <summary>One call into the library: it holds the context's lock and the temporaries, and throws the error.</summary>
    internal readonly unsafe ref struct Call
    {
        private const string HookError = "the call is for another hook or another kind of field, or was given an index " +
            "out of range or a number that is not finite";

        private readonly Context? context;
        private readonly ThreadState thread;
        private readonly (int, int, int) mark;

        public Call(Context? context, ThreadState thread)
        {
            this.context = context;
            this.thread = thread;
            mark = thread.Mark;
        }

        public Context Context => context!;

        public void* Pointer => Context.Pointer;

        /// <summary>For a custom node's hook, whose calls need no lock and leave no message.</summary>
        public static Call InHook() => new(null, ThreadState.Current);

        public static T NotNull<T>(T? value) where T : class => value ?? throw new ArgumentNullException(typeof(T).Name);

        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        public static nuint Size(int size) => size >= 0 ? (nuint)size : throw new ArgumentOutOfRangeException(nameof(size));

        /// <summary>The length of two arrays, either of which may be -1 for one that is left out.</summary>
        public static int Same(int first, int second, string firstName, string secondName) =>
            first == second || first < 0 || second < 0
                ? Math.Max(first, second)
                : throw new ArgumentException($"{firstName} has {first} items, but {secondName} has {second}");

        public static nuint Stride(int length, int rows) =>
            rows == 0 || length % rows == 0
                ? (nuint)(length / Math.Max(rows, 1))
                : throw new ArgumentException($"{length} items cannot be divided evenly among {rows} characters");

        /// <summary>
        /// On Debian's Mono, code from Microsoft's compiler cannot index, enumerate or pin a ReadOnlySpan. So the package
        /// reads one through this, and gives its own copies as Spans.
        /// </summary>
        public static Span<T> Items<T>(ReadOnlySpan<T> span) =>
            MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(span), span.Length);

        public static Span<T> CopyInto<T>(ref T[]? array, T* items, nuint count) where T : unmanaged
        {
            if (array == null || array.Length < (int)count) array = new T[count];
            var copy = array.AsSpan(0, (int)count);
            new ReadOnlySpan<T>(items, copy.Length).CopyTo(copy);
            return copy;
        }

        public void Dispose()
        {
            thread.Release(mark);
            context?.Leave();
        }

        public void Check(ErrorCode status)
        {
            if (thread.Thrown != null) thread.TakeThrown()!.Throw();
            if (status == ErrorCode.Ok) return;
            throw new LissomException(status, context == null ? HookError : Names.Decode(Raw.lissom_error_message(Pointer)));
        }

        public uint Id(Handle handle)
        {
            if (NotNull(handle).Context != context)
                throw new ArgumentException($"the {handle.GetType().Name} belongs to another context");
            return handle.Id != 0 ? handle.Id : throw new ObjectDisposedException(handle.GetType().Name);
        }

        public uint OptionalId(Handle? handle) => handle == null ? 0 : Id(handle);

        public T Find<T>(uint id) where T : Handle => (T)Context.Find(id)!;

        public T* Allocate<T>(int count) where T : unmanaged =>
            count == 0 ? null : (T*)thread.Allocate((long)count * sizeof(T));

        public T* Put<T>(T value) where T : unmanaged
        {
            var place = Allocate<T>(1);
            *place = value;
            return place;
        }

        public T* Copy<T>(ReadOnlySpan<T> values) where T : unmanaged
        {
            var place = Allocate<T>(values.Length);
            values.CopyTo(new Span<T>(place, values.Length));
            return place;
        }

        public uint* Ids<T>(ReadOnlySpan<T> handles) where T : Handle
        {
            uint* ids = Allocate<uint>(handles.Length);
            for (int i = 0; i < handles.Length; ++i) ids[i] = Id(Items(handles)[i]);
            return ids;
        }

        public byte* Text(string text)
        {
            if (NotNull(text).AsSpan().IndexOf('\0') >= 0) throw new ArgumentException("the text has a zero byte in it");
            int room = Encoding.UTF8.GetMaxByteCount(text.Length);
            byte* bytes = Allocate<byte>(room + 1);
            fixed (char* letters = text) bytes[Encoding.UTF8.GetBytes(letters, text.Length, bytes, room)] = 0;
            return bytes;
        }

        public byte* OptionalText(string? text) => text == null ? null : Text(text);

        public byte** Texts(ReadOnlySpan<string> texts)
        {
            byte** all = (byte**)Allocate<IntPtr>(texts.Length);
            for (int i = 0; i < texts.Length; ++i) all[i] = Text(Items(texts)[i]);
            return all;
        }

        /// <summary>A `user` pointer for callbacks that are made during this call.</summary>
        public void* User(object target) => (void*)GCHandle.ToIntPtr(thread.Keep(target, GCHandleType.Normal));

        public string String(byte* text) => Context.Names.Find(text);

        public string[] Strings(byte** texts, int count)
        {
            string[] all = new string[count];
            for (int i = 0; i < count; ++i) all[i] = String(texts[i]);
            return all;
        }

        public byte[] TakeBytes(uint buffer)
        {
            try
            {
                void* data;
                nuint size;
                Check(Raw.lissom_buffer_data(Pointer, buffer, &data, &size));
                return new ReadOnlySpan<byte>(data, checked((int)size)).ToArray();
            }
            finally
            {
                Raw.lissom_buffer_destroy(Pointer, buffer);
            }
        }

        public string TakeText(uint buffer) => Encoding.UTF8.GetString(TakeBytes(buffer));
    }
}
