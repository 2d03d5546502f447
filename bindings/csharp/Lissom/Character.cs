using System;
using System.Collections.Generic;
using Lissom.Native;

namespace Lissom
{
    /// <summary>For each graph instance that is about to update. Parameters set here count for this frame.</summary>
    public delegate void UpdateCallback(Character character, InstanceKind kind, string instance, float dt);

    /// <summary>One playing copy of a graph.</summary>
    public sealed unsafe partial class Character
    {
        private static readonly IntPtr UpdatePointer = Callback.PointerTo<RawCharacterCallbacks.UpdateCallback>(OnUpdate);
        private static readonly IntPtr EventPointer = Callback.PointerTo<RawCharacterCallbacks.EventCallback>(OnEvent);

        private UpdateCallback? updating;
        private Action<Event>? eventFired;
        private Event[]? events;
        private List<Target>? targets;

        /// <summary>
        /// Handlers may set inputs and play montages, but not create, dispose of, tick, reload or restore a character.
        /// What they throw comes out of the frame's call, once the frame is complete.
        /// </summary>
        public event UpdateCallback Updating
        {
            add => SetCallbacks(updating + value, eventFired);
            remove => SetCallbacks(updating - value, eventFired);
        }

        /// <summary>For each event, in time order, at the end of the frame. The rules are those of Updating.</summary>
        public event Action<Event> EventFired
        {
            add => SetCallbacks(updating, eventFired + value);
            remove => SetCallbacks(updating, eventFired - value);
        }

        /// <summary>The last frame's, in time order. The span is a copy, which the next read of this overwrites.</summary>
        public Span<Event> Events
        {
            get
            {
                using var call = Context.Enter();
                uint id = call.Id(this);
                return ReadEvents(call, &id, 1, ref events);
            }
        }

        internal Crowd? Crowd { get; set; }

        internal List<Target> Targets => targets ??= new List<Target>();

        /// <summary>A snapshot in a new array.</summary>
        public byte[] Save()
        {
            byte[] snapshot = new byte[SnapshotSize];
            Save(snapshot);
            return snapshot;
        }

        /// <summary>Reports on the last update. It needs the Trace option.</summary>
        public IReadOnlyList<NodeTrace> Inspect() => NodeTrace.Of(this);

        internal static Span<Event> ReadEvents(in Call call, uint* ids, int count, ref Event[]? events)
        {
            nuint total;
            call.Check(Raw.lissom_characters_events(call.Pointer, ids, (nuint)count, null, 0, &total));
            var raw = call.Allocate<RawEvent>((int)total);
            call.Check(Raw.lissom_characters_events(call.Pointer, ids, (nuint)count, raw, total, &total));
            // There is room to spare, so that a busier frame seldom needs a larger array.
            if (events == null || events.Length < (int)total) events = new Event[(2 * (int)total) + (2 * count) + 6];
            for (int i = 0; i < (int)total; ++i) events[i] = Twins.Read(call, raw[i]);
            return events.AsSpan(0, (int)total);
        }

        internal override void OnDestroyed()
        {
            base.OnDestroyed();
            Crowd?.Remove(this);
            targets?.ForEach(target => target.RemoveUser());
        }

        [MonoPInvokeCallback(typeof(RawCharacterCallbacks.UpdateCallback))]
        private static void OnUpdate(void* user, uint character, InstanceKind kind, byte* instance, float dt) =>
            Callback.Run(user, (character, kind, (IntPtr)instance, dt),
                static (Context context, (uint Id, InstanceKind Kind, IntPtr Instance, float Dt) given) =>
                {
                    if (context.Find(given.Id) is Character self)
                        self.updating?.Invoke(self, given.Kind, context.Names.Find((byte*)given.Instance), given.Dt);
                });

        [MonoPInvokeCallback(typeof(RawCharacterCallbacks.EventCallback))]
        private static void OnEvent(void* user, RawEvent* raw) =>
            Callback.Run(user, (IntPtr)raw, static (Context context, IntPtr given) =>
            {
                using var call = context.Enter();
                var fired = Twins.Read(call, *(RawEvent*)given);
                fired.Character?.eventFired?.Invoke(fired);
            });

        private void SetCallbacks(UpdateCallback? onUpdate, Action<Event>? onEvent)
        {
            (updating, eventFired) = (onUpdate, onEvent);
            if (IsDisposed) return;
            using var call = Context.Enter();
            var callbacks = new RawCharacterCallbacks
            {
                Update = onUpdate == null ? IntPtr.Zero : UpdatePointer,
                Event = onEvent == null ? IntPtr.Zero : EventPointer,
                User = Context.User,
            };
            call.Check(Raw.lissom_character_set_callbacks(call.Pointer, call.Id(this), &callbacks));
        }
    }
}
