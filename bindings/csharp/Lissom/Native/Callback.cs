using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Lissom.Native
{
    /// <summary>IL2CPP finds the methods that native code may call by the name of this attribute.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>What the static methods that the library calls have in common.</summary>
    internal static unsafe class Callback
    {
        private static readonly List<Delegate> Delegates = new();

        /// <summary>A function pointer that lasts as long as the program.</summary>
        public static IntPtr PointerTo<T>(T method) where T : Delegate
        {
            lock (Delegates) Delegates.Add(method);
            return Marshal.GetFunctionPointerForDelegate(method);
        }

        /// <summary>Runs the user's code on the object behind `user`. No exception may pass through the library.</summary>
        public static void Run<TUser, TArguments>(void* user, TArguments arguments, Action<TUser, TArguments> work)
        {
            var thread = ThreadState.Current;
            var first = thread.TakeThrown();
            try
            {
                if (GCHandle.FromIntPtr((IntPtr)user).Target is TUser target) work(target, arguments);
            }
            catch (Exception error)
            {
                first ??= ExceptionDispatchInfo.Capture(error);
            }
            thread.Thrown = first;
        }
    }
}
