using System;
using System.Numerics;
using Lissom.Native;

namespace Lissom
{
    /// <summary>One call of a custom node's hook, for one character. A field goes by its index in NodeType.Fields.</summary>
    public readonly unsafe ref partial struct NodePass
    {
        private readonly NodeType type;
        private readonly RawNodePass* pass;

        internal NodePass(NodeType type, IntPtr pass)
        {
            this.type = type;
            this.pass = (RawNodePass*)pass;
        }

        /// <summary>The seconds that this update covers; in Evaluate, those since the last pose.</summary>
        public float Dt => pass->Dt;

        /// <summary>Counts the character's updates, from 1.</summary>
        public int Tick => pass->Tick;

        public int Seed => pass->Seed;

        public int Lod => pass->Lod;

        public int BoneCount => pass->BoneCount;

        public Continuity Continuity => pass->Continuity;

        public WorldTransform Transform => pass->Transform;

        public Vector3 Wind => pass->Wind;

        /// <summary>Shared by all characters. Only Prepare may change it.</summary>
        public ref T Data<T>() where T : unmanaged => ref Block<T>(pass->Data, type.DataSize);

        /// <summary>The character's. Only Update and ChangeMotion may change it.</summary>
        public ref T State<T>() where T : unmanaged => ref Block<T>(pass->State, type.StateSize);

        /// <summary>The character's, in Evaluate, for what only later poses depend on.</summary>
        public ref T History<T>() where T : unmanaged => ref Block<T>(pass->History, type.HistorySize);

        /// <summary>A number, a flag or a formula; or a clip's duration.</summary>
        public float Number(int field) => Value(field).Number;

        public Vector3 Vector(int field) => Value(field).Vector;

        public Quaternion Rotation(int field) => Value(field).Rotation;

        /// <summary>The bone that a bone or socket field names, or -1 if the key was left out.</summary>
        public int BoneOf(int field) => Value(field).Bone;

        /// <summary>One of a list of bones.</summary>
        public int BoneOf(int field, int index) =>
            Value(field).Bones != null && (uint)index < Count(field)
                ? Value(field).Bones[index]
                : throw new ArgumentOutOfRangeException(nameof(index));

        /// <summary>The length of a list of bones, or of an array parameter.</summary>
        public int Count(int field) => Value(field).Count;

        /// <summary>A new string each time, so read it in Prepare.</summary>
        public string Text(int field) => Names.Decode(Value(field).Text);

        public bool IsGiven(int field) => Value(field).Given != 0;

        /// <summary>False for what reads a parameter. Prepare sees no value for that.</summary>
        public bool IsConstant(int field) => Value(field).IsConstant != 0;

        private static ref T Block<T>(void* block, int size) where T : unmanaged
        {
            if (block != null && sizeof(T) <= size) return ref *(T*)block;
            throw new InvalidOperationException($"{typeof(T).Name} takes {sizeof(T)} bytes, and this hook has {(block == null ? 0 : size)}");
        }

        private ref RawNodeValue Value(int field) =>
            ref (uint)field < pass->ValueCount ? ref pass->Values[field] : ref OutOfRange(field);

        private static ref RawNodeValue OutOfRange(int field) => throw new ArgumentOutOfRangeException(nameof(field));
    }
}
