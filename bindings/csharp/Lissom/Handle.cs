using System;
using Lissom.Native;

namespace Lissom
{
    /// <summary>Owns an object in the library, until it is disposed of or collected.</summary>
    public abstract unsafe class Handle : IDisposable
    {
        private protected Handle() { }

        /// <summary>The finaliser's thread must not wait for a frame, so the context's next call destroys the object.</summary>
        ~Handle()
        {
            if (Id != 0) Context.Drop(this);
        }

        public Context Context { get; private set; } = null!;

        public bool IsDisposed => Id == 0 || Context.IsDisposed;

        internal uint Id { get; private set; }

        /// <summary>Frees it now. What was made from it lives on.</summary>
        public void Dispose()
        {
            Context.DisposeOf(this);
            GC.SuppressFinalize(this);
        }

        internal abstract ErrorCode Destroy(void* context);

        /// <summary>The library has let go of the object.</summary>
        internal virtual void OnDestroyed() => Id = 0;

        private protected void Bind(in Call call, uint id)
        {
            Context = call.Context;
            Id = id;
            Context.Add(this);
        }
    }
}
