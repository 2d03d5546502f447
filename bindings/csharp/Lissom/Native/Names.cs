using System;
using System.Collections.Generic;
using System.Text;

namespace Lissom.Native
{
    /// <summary>Remembers the strings that the library has given, so that an event's name is allocated only once.</summary>
    internal sealed unsafe class Names
    {
        private const int Most = 1 << 16;

        private readonly Dictionary<ulong, (byte[] Bytes, string Text)> known = new();

        public static string Decode(byte* text) => Encoding.UTF8.GetString(BytesOf(text));

        public string Find(byte* text)
        {
            var bytes = BytesOf(text);
            ulong hash = 0xcbf29ce484222325;
            foreach (byte one in bytes) hash = (hash ^ one) * 0x100000001b3;
            if (known.TryGetValue(hash, out var name) && bytes.SequenceEqual(name.Bytes)) return name.Text;
            if (known.Count == Most) known.Clear();
            return (known[hash] = (bytes.ToArray(), Encoding.UTF8.GetString(bytes))).Text;
        }

        private static Span<byte> BytesOf(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0) ++length;
            return new Span<byte>(text, length);
        }
    }
}
