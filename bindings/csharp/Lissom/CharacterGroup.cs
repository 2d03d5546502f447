using System;
using System.Buffers;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using Lissom.Native;

namespace Lissom
{
    /// <summary>
    /// A fixed list of characters, for calls that take a span with an item for each. A call that fails names the
    /// character's index, and those before it were done.
    /// </summary>
    public sealed unsafe partial class CharacterGroup : IReadOnlyList<Character>
    {
        private readonly Character[] characters;
        private readonly uint[] ids;
        private Event[]? events;

        public CharacterGroup(Context context, IEnumerable<Character> characters)
        {
            Context = Call.NotNull(context);
            this.characters = characters.ToArray();
            using var call = context.Enter();
            ids = new ReadOnlySpan<uint>(call.Ids<Character>(this.characters), Count).ToArray();
        }

        public Context Context { get; }

        public int Count => characters.Length;

        /// <summary>One character's after another's. The span is a copy, which the next read of this overwrites.</summary>
        public Span<Event> Events
        {
            get
            {
                using var call = Context.Enter();
                fixed (uint* all = ids) return Character.ReadEvents(call, all, Count, ref events);
            }
        }

        public Character this[int index] => characters[index];

        /// <summary>What `foreach` uses; it makes no garbage.</summary>
        public ArraySegment<Character>.Enumerator GetEnumerator() => new ArraySegment<Character>(characters).GetEnumerator();

        IEnumerator<Character> IEnumerable<Character>.GetEnumerator() => ((IEnumerable<Character>)characters).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => characters.GetEnumerator();

        /// <summary>Each bone's transform on its parent, character after character. They need the LocalPose option.</summary>
        public void WriteLocalPoses(Span<Transform> destination) => WriteLocalPoses(null, MemoryMarshal.AsBytes(destination));

        /// <summary>
        /// From now on each frame computes their skin matrices in `destination`, of which each has an equal part.
        /// It stays pinned until they are given another, or an empty one.
        /// </summary>
        public void SetSkinTarget(int skin, Memory<Matrix> destination)
        {
            nuint stride = Call.Stride(destination.Length, Count);
            SetTarget(skin, destination.Pin(), stride, _ => 0);
        }

        /// <summary>From now on each frame computes their model poses in the view's memory.</summary>
        public PoseView ViewModelPoses()
        {
            using var call = Context.Enter();
            int[] bones = new int[Count];
            for (int i = 0; i < Count; ++i)
            {
                Matrix* pose;
                nuint count;
                call.Check(Raw.lissom_character_model_pose(call.Pointer, ids[i], &pose, &count));
                bones[i] = (int)count;
            }
            var view = new PoseView(bones);
            SetTarget(Target.ModelPose, view.Pin(), (nuint)view.Stride, view.Align);
            return view;
        }

        /// <summary>Frames no longer write to the view, which keeps what it holds.</summary>
        public void ReleaseModelPoses() => SetTarget(Target.ModelPose, default, 0, _ => 0);

        private void SetTarget(int skin, MemoryHandle pin, nuint stride, Func<IntPtr, int> offsetFrom)
        {
            using var call = Context.Enter();
            var target = new Target(Context, skin, pin);
            // Until the call has succeeded, any of them may be writing to either its old memory or the new.
            target.AddUser();
            foreach (var character in characters.Where(one => !one.IsDisposed && !one.Targets.Contains(target)))
            {
                character.Targets.Add(target);
                target.AddUser();
            }
            var first = (Matrix*)((byte*)target.Pointer + offsetFrom((IntPtr)target.Pointer));
            target.RemoveUser();
            fixed (uint* all = ids)
            {
                call.Check(skin == Target.ModelPose
                    ? Raw.lissom_characters_set_pose_target(call.Pointer, all, (nuint)Count, first, stride)
                    : Raw.lissom_characters_set_skin_target(call.Pointer, all, (nuint)Count, skin, first, stride));
            }
            foreach (var character in characters)
            {
                foreach (var old in character.Targets.FindAll(one => one != target && one.Skin == skin))
                {
                    character.Targets.Remove(old);
                    old.RemoveUser();
                }
            }
        }
    }
}
