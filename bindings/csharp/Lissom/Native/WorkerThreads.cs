using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Lissom.Native
{
    /// <summary>A crowd's parallel-for. Parallel.For would make garbage in every frame.</summary>
    internal sealed unsafe class WorkerThreads : IDisposable
    {
        private static readonly IntPtr RunPointer = Callback.PointerTo<RawParallelFor.RunCallback>(OnRun);

        private readonly object gate = new();
        private readonly int threads;
        private GCHandle self;
        private IntPtr job, data;
        private int count, next, unfinished;
        private bool isStopping;
        private ExceptionDispatchInfo? thrown;

        public WorkerThreads(int threads)
        {
            this.threads = threads;
            self = GCHandle.Alloc(this);
            for (int i = 1; i < threads; ++i) new Thread(Serve) { IsBackground = true, Name = "lissom" }.Start();
        }

        public RawParallelFor ParallelFor =>
            new() { Run = RunPointer, User = (void*)GCHandle.ToIntPtr(self), Workers = (nuint)threads };

        public void Dispose()
        {
            self.Free();
            lock (gate)
            {
                isStopping = true;
                Monitor.PulseAll(gate);
            }
        }

        [MonoPInvokeCallback(typeof(RawParallelFor.RunCallback))]
        private static void OnRun(void* user, nuint count, IntPtr job, void* data) =>
            Callback.Run(user, (Count: (int)count, Job: job, Data: (IntPtr)data),
                static (WorkerThreads workers, (int Count, IntPtr Job, IntPtr Data) work) =>
                    workers.Run(work.Count, work.Job, work.Data));

        private void Run(int jobs, IntPtr function, IntPtr argument)
        {
            lock (gate)
            {
                (job, data, count, next, unfinished, thrown) = (function, argument, jobs, 0, jobs, null);
                Monitor.PulseAll(gate);
                while (next < count) RunNext();
                while (unfinished > 0) Monitor.Wait(gate);
                thrown?.Throw();
            }
        }

        private void Serve()
        {
            lock (gate)
            {
                while (!isStopping)
                {
                    if (next < count) RunNext();
                    else Monitor.Wait(gate);
                }
            }
        }

        /// <summary>The caller holds the gate, which this lets go of for the length of the job.</summary>
        private void RunNext()
        {
            int index = next++;
            Monitor.Exit(gate);
            ((delegate* unmanaged[Cdecl]<void*, nuint, void>)job)((void*)data, (nuint)index);
            Monitor.Enter(gate);
            var failure = ThreadState.Current.TakeThrown();
            thrown ??= failure;
            if (--unfinished == 0) Monitor.PulseAll(gate);
        }
    }
}
