using System;
using System.Buffers;

namespace Lissom.Native
{
    /// <summary>The user's memory that frames write to. It stays pinned until no character is left that might.</summary>
    internal sealed unsafe class Target : IDisposable
    {
        /// <summary>Stands for the model pose, in place of a skin.</summary>
        public const int ModelPose = int.MinValue;

        private readonly Context context;
        private MemoryHandle pin;
        private int users;

        public Target(Context context, int skin, MemoryHandle pin)
        {
            (this.context, Skin, this.pin) = (context, skin, pin);
            context.Own(this);
        }

        public int Skin { get; }

        public void* Pointer => pin.Pointer;

        public void AddUser() => ++users;

        public void RemoveUser()
        {
            if (--users == 0) context.Release(this);
        }

        public void Dispose() => pin.Dispose();
    }
}
