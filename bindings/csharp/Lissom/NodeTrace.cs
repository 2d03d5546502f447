using System;
using System.Collections.Generic;
using Lissom.Native;

namespace Lissom
{
    /// <summary>One node that had weight in the last update.</summary>
    public sealed unsafe class NodeTrace
    {
        private static readonly RawInspector Hooks = new()
        {
            Node = Callback.PointerTo<RawInspector.NodeCallback>(OnNode),
            Link = Callback.PointerTo<RawInspector.LinkCallback>(OnLink),
            Number = Callback.PointerTo<RawInspector.NumberCallback>(OnNumber),
            Text = Callback.PointerTo<RawInspector.TextCallback>(OnText),
            Share = Callback.PointerTo<RawInspector.ShareCallback>(OnShare),
            Shape = Callback.PointerTo<RawInspector.ShapeCallback>(OnShape),
        };

        private readonly Context context;

        private NodeTrace(Context context, string name, string type, float weight) =>
            (this.context, Name, Type, Weight) = (context, name, type, weight);

        public string Name { get; }

        public string Type { get; }

        public float Weight { get; }

        /// <summary>The weight that it gave to each of its inputs.</summary>
        public Dictionary<string, float> Links { get; } = new();

        /// <summary>What each of its clips, states or montages contributes to its pose.</summary>
        public List<(string Name, float Weight)> Shares { get; } = new();

        public Dictionary<string, double> Numbers { get; } = new();

        public Dictionary<string, string> Texts { get; } = new();

        public List<DebugShape> Shapes { get; } = new();

        internal static List<NodeTrace> Of(Character character)
        {
            using var call = character.Context.Enter();
            var nodes = new List<NodeTrace>();
            var inspector = Hooks;
            inspector.User = call.User((character.Context, nodes));
            call.Check(Raw.lissom_character_inspect(call.Pointer, call.Id(character), &inspector));
            return nodes;
        }

        private static void WithLast(void* user, Action<NodeTrace> work) =>
            Callback.Run(user, work, static ((Context, List<NodeTrace> Nodes) all, Action<NodeTrace> add) => add(all.Nodes[^1]));

        [MonoPInvokeCallback(typeof(RawInspector.NodeCallback))]
        private static void OnNode(void* user, byte* name, byte* type, float weight) =>
            Callback.Run(user, Names.Decode(name), ((Context Context, List<NodeTrace> Nodes) all, string node) =>
                all.Nodes.Add(new NodeTrace(all.Context, node, Names.Decode(type), weight)));

        [MonoPInvokeCallback(typeof(RawInspector.LinkCallback))]
        private static void OnLink(void* user, byte* input, float weight) =>
            WithLast(user, node => node.Links[Names.Decode(input)] = weight);

        [MonoPInvokeCallback(typeof(RawInspector.NumberCallback))]
        private static void OnNumber(void* user, byte* key, double value) =>
            WithLast(user, node => node.Numbers[Names.Decode(key)] = value);

        [MonoPInvokeCallback(typeof(RawInspector.TextCallback))]
        private static void OnText(void* user, byte* key, byte* value) =>
            WithLast(user, node => node.Texts[Names.Decode(key)] = Names.Decode(value));

        [MonoPInvokeCallback(typeof(RawInspector.ShareCallback))]
        private static void OnShare(void* user, byte* name, float weight) =>
            WithLast(user, node => node.Shares.Add((Names.Decode(name), weight)));

        [MonoPInvokeCallback(typeof(RawInspector.ShapeCallback))]
        private static void OnShape(void* user, RawDebugShape* shape) => WithLast(user, node =>
        {
            using var call = node.context.Enter();
            node.Shapes.Add(Twins.Read(call, *shape));
        });
    }
}
