using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Lissom.Native
{
    /// <summary>A thread's stack of temporaries for the arguments of calls, and what its callbacks have thrown.</summary>
    internal sealed unsafe class ThreadState
    {
        private const int StackSize = 1 << 16;

        [ThreadStatic]
        private static ThreadState? current;

        private readonly IntPtr stack = Marshal.AllocHGlobal(StackSize);
        private readonly List<IntPtr> spilled = new(16);
        private readonly List<GCHandle> kept = new();
        private int top;

        ~ThreadState() => Marshal.FreeHGlobal(stack);

        public static ThreadState Current => current ??= new ThreadState();

        /// <summary>It waits here until the call into the library has finished its work.</summary>
        public ExceptionDispatchInfo? Thrown { get; set; }

        public (int Top, int Spilled, int Kept) Mark => (top, spilled.Count, kept.Count);

        public ExceptionDispatchInfo? TakeThrown()
        {
            var thrown = Thrown;
            Thrown = null;
            return thrown;
        }

        public void* Allocate(long size)
        {
            if (size > StackSize - top)
            {
                spilled.Add(Marshal.AllocHGlobal((IntPtr)size));
                return (void*)spilled[^1];
            }
            byte* place = (byte*)stack + top;
            top += ((int)size + 7) & ~7;
            return place;
        }

        public GCHandle Keep(object value, GCHandleType type)
        {
            kept.Add(GCHandle.Alloc(value, type));
            return kept[^1];
        }

        public void Release((int Top, int Spilled, int Kept) mark)
        {
            top = mark.Top;
            for (; spilled.Count > mark.Spilled; spilled.RemoveAt(spilled.Count - 1)) Marshal.FreeHGlobal(spilled[^1]);
            for (; kept.Count > mark.Kept; kept.RemoveAt(kept.Count - 1)) kept[^1].Free();
        }
    }
}
