using System;
using System.Collections.Generic;
using System.Linq;
using Lissom.Native;

namespace Lissom
{
    /// <summary>Ticks many characters together, of any graphs. Disposing of it disposes of them too.</summary>
    public sealed unsafe partial class Crowd
    {
        private readonly HashSet<Character> members = new();
        private readonly WorkerThreads? workers;

        /// <summary>`threads` counts the one that calls Tick. Results do not depend on it.</summary>
        public Crowd(Context context, int threads = 1)
        {
            if (threads < 1 || threads > 256) throw new ArgumentOutOfRangeException(nameof(threads), "must be from 1 to 256");
            using var call = Call.NotNull(context).Enter();
            var options = default(RawCrowdOptions);
            if (threads > 1)
            {
                context.Own(workers = new WorkerThreads(threads));
                options.ParallelFor = workers.ParallelFor;
            }
            uint id;
            call.Check(Raw.lissom_crowd_create(call.Pointer, &options, &id));
            Bind(call, id);
        }

        /// <summary>Between frames. The character is in the crowd until it is disposed of.</summary>
        public Character Spawn(Graph graph, CharacterOptions options = default) => Spawn(graph, 1, options)[0];

        /// <summary>The same for `count` characters, with seeds that count up from the options'.</summary>
        public CharacterGroup Spawn(Graph graph, int count, CharacterOptions options = default)
        {
            using var call = Context.Enter();
            nuint size = Call.Size(count);
            uint* ids = call.Allocate<uint>(count);
            call.Check(Raw.lissom_crowd_spawn(call.Pointer, call.Id(this), call.Id(graph), &options, ids, size));
            var characters = new Character[count];
            for (int i = 0; i < count; ++i) members.Add(characters[i] = new Character(call, ids[i]) { Crowd = this });
            return new CharacterGroup(Context, characters);
        }

        /// <summary>
        /// The parallel part of a frame, between Begin and Finish. It does not hold the context's lock, so other threads
        /// can set inputs and read the last frame's results meanwhile.
        /// </summary>
        public void Evaluate()
        {
            uint id;
            using (var call = Context.Enter())
            {
                id = call.Id(this);
                if (Context.Evaluating.Contains(this)) throw new InvalidOperationException("the crowd is being evaluated");
                Context.Evaluating.Add(this);
            }
            var status = Raw.lissom_crowd_evaluate(Context.Pointer, id);
            using (var call = Context.Enter())
            {
                Context.Evaluating.Remove(this);
                call.Check(ErrorCode.Ok);
            }
            if (status != ErrorCode.Ok)
                throw new LissomException(status, "Evaluate is out of order: a frame is Begin, Evaluate, then Finish");
        }

        internal void Remove(Character character) => members.Remove(character);

        internal override void OnDestroyed()
        {
            base.OnDestroyed();
            foreach (var character in members.ToArray()) character.Dispose();
            if (workers != null) Context.Release(workers);
        }
    }
}
