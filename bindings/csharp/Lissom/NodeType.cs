using System;
using System.Runtime.InteropServices;
using Lissom.Native;

namespace Lissom
{
    public delegate void NodeHook(NodePass pass);

    public delegate void MotionHook(NodePass pass, ref RootMotion motion);

    public delegate bool ValidityHook(NodePass pass);

    public sealed unsafe partial class NodeType
    {
        private static readonly RawNodeType Hooks = new()
        {
            Prepare = Callback.PointerTo<RawNodeType.PrepareCallback>(OnPrepare),
            Update = Callback.PointerTo<RawNodeType.UpdateCallback>(OnUpdate),
            ChangeMotion = Callback.PointerTo<RawNodeType.ChangeMotionCallback>(OnChangeMotion),
            Evaluate = Callback.PointerTo<RawNodeType.EvaluateCallback>(OnEvaluate),
            ChangeCurves = Callback.PointerTo<RawNodeType.ChangeCurvesCallback>(OnChangeCurves),
            IsValid = Callback.PointerTo<RawNodeType.IsValidCallback>(OnIsValid),
        };

        /// <summary>At load, for each node of this type.</summary>
        public NodeHook? Prepare { get; set; }

        /// <summary>Keeps clocks, gives weights, plays clips and fires events, with or without a pose.</summary>
        public NodeHook? Update { get; set; }

        /// <summary>Changes the root motion that the node hands up.</summary>
        public MotionHook? ChangeMotion { get; set; }

        /// <summary>Changes the pose. It may run twice for an update, or never.</summary>
        public NodeHook? Evaluate { get; set; }

        /// <summary>Changes the pose's curves, with or without its bones.</summary>
        public NodeHook? ChangeCurves { get; set; }

        /// <summary>Says whether a restored state and history are safe to use.</summary>
        public ValidityHook? IsValid { get; set; }

        /// <summary>A graph with such a node may be shared to any context, so the copy that its hooks use is never freed.</summary>
        internal void AddCallbacks(in Call _, ref RawNodeType raw)
        {
            raw.User = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(MemberwiseClone()));
            if (Prepare != null) raw.Prepare = Hooks.Prepare;
            if (Update != null) raw.Update = Hooks.Update;
            if (ChangeMotion != null) raw.ChangeMotion = Hooks.ChangeMotion;
            if (Evaluate != null) raw.Evaluate = Hooks.Evaluate;
            if (ChangeCurves != null) raw.ChangeCurves = Hooks.ChangeCurves;
            if (IsValid != null) raw.IsValid = Hooks.IsValid;
        }

        [MonoPInvokeCallback(typeof(RawNodeType.PrepareCallback))]
        private static void OnPrepare(void* user, RawNodePass* pass) =>
            Callback.Run(user, (IntPtr)pass, static (NodeType type, IntPtr raw) => type.Prepare!(new NodePass(type, raw)));

        [MonoPInvokeCallback(typeof(RawNodeType.UpdateCallback))]
        private static void OnUpdate(void* user, RawNodePass* pass) =>
            Callback.Run(user, (IntPtr)pass, static (NodeType type, IntPtr raw) => type.Update!(new NodePass(type, raw)));

        [MonoPInvokeCallback(typeof(RawNodeType.ChangeMotionCallback))]
        private static void OnChangeMotion(void* user, RawNodePass* pass, RootMotion* motion) =>
            Callback.Run(user, ((IntPtr)pass, (IntPtr)motion), static (NodeType type, (IntPtr Pass, IntPtr Motion) raw) =>
                type.ChangeMotion!(new NodePass(type, raw.Pass), ref *(RootMotion*)raw.Motion));

        [MonoPInvokeCallback(typeof(RawNodeType.EvaluateCallback))]
        private static void OnEvaluate(void* user, RawNodePass* pass) =>
            Callback.Run(user, (IntPtr)pass, static (NodeType type, IntPtr raw) => type.Evaluate!(new NodePass(type, raw)));

        [MonoPInvokeCallback(typeof(RawNodeType.ChangeCurvesCallback))]
        private static void OnChangeCurves(void* user, RawNodePass* pass) =>
            Callback.Run(user, (IntPtr)pass, static (NodeType type, IntPtr raw) => type.ChangeCurves!(new NodePass(type, raw)));

        [MonoPInvokeCallback(typeof(RawNodeType.IsValidCallback))]
        private static byte OnIsValid(void* user, RawNodePass* pass)
        {
            bool isValid = false;
            Callback.Run(user, ((IntPtr)pass, (IntPtr)(&isValid)), static (NodeType type, (IntPtr Pass, IntPtr Result) raw) =>
                *(bool*)raw.Result = type.IsValid!(new NodePass(type, raw.Pass)));
            return Call.Flag(isValid);
        }
    }
}
