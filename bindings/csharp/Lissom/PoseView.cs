using System;
using System.Buffers;
using System.Linq;
using System.Runtime.InteropServices;

namespace Lissom
{
    /// <summary>A group's model poses, where its frames compute them. The memory is managed, so no span of it dangles.</summary>
    public sealed unsafe class PoseView
    {
        private const int Alignment = 64;

        private readonly byte[] memory;
        private readonly int[] bones;
        private int start;

        internal PoseView(int[] bones)
        {
            this.bones = bones;
            Stride = (bones.DefaultIfEmpty().Max() + 3) / 4 * 4;
            memory = new byte[checked((Count * Stride * sizeof(Matrix)) + Alignment)];
        }

        public int Count => bones.Length;

        /// <summary>The matrices from one character's first to the next one's, in All.</summary>
        public int Stride { get; }

        public Span<Matrix> All =>
            MemoryMarshal.Cast<byte, Matrix>(memory.AsSpan(start, memory.Length - Alignment));

        public Span<Matrix> this[int character] => All.Slice(character * Stride, bones[character]);

        internal MemoryHandle Pin() => memory.AsMemory().Pin();

        internal int Align(IntPtr address) => start = (int)(-(long)address & (Alignment - 1));
    }
}
