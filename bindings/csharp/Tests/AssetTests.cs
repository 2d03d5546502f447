using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using static Lissom.Tests.Support;

namespace Lissom.Tests
{
    internal static class AssetTests
    {
        public static void PosesComeOutInTheHostsOrderAndLayout(Context context)
        {
            var crowd = new Crowd(context);
            var group = crowd.Spawn(ArmGraph(context), 2, new CharacterOptions { LocalPose = true });
            group[1].Tick(0.5f);
            crowd.Tick(0.25f);
            var positions = new Vector3[4];
            var layout = new PoseLayout { Translation = { BoneStride = 12 }, Bones = new[] { 1, 0 } };
            group.WriteLocalPoses(layout, MemoryMarshal.AsBytes(positions.AsSpan()));
            Near(positions[0], 0, 2, 0);
            Near(positions[1], 1.5f, 0, 0);
            Near(positions[3], 2.5f, 0, 0);
            var hand = group[0].Graph().Skeleton().Bone(0);
            Equal((hand.Name, hand.Parent), ("händ", 1));
        }

        public static void CollidersHaveTheShapesAndTheFrictionOfCpp(Context context)
        {
            var capsule = WorldCollider.Capsule(new(1, 0, 0), new(1, 4, 0), 0.25f);
            var box = WorldCollider.Box(new(0, 1, 0), new(2, 4, 6));
            Near(capsule.Extent, 0, 2, 0);
            Near(box.Extent, 1, 2, 3);
            Equal(capsule.Position.Y, 2.0);
            var all = new[] { capsule, box, WorldCollider.Plane(default, Vector3.UnitY), WorldCollider.Sphere(default, 1) };
            foreach (var collider in all) Equal(collider.Friction, 0.5f);
            new Character(ArmGraph(context)).SetWorld(all);
        }

        public static void AContextHasItsOwnConvention(Context context)
        {
            using var unreal = new Context(Convention.Unreal);
            var poses = new[] { context, unreal }.Select(each =>
            {
                var hero = new Character(Graph.Load(each, InRoot("demo/hero.json")));
                hero.Tick(0.25f);
                return hero.ModelPose[hero.Graph().Skeleton().Find("hand_r")].Translation;
            }).ToArray();
            Near(poses[1] / 100, poses[0].Z, -poses[0].X, poses[0].Y);
            context.ConvertPoints(null, Convention.Unity, poses.AsSpan(0, 1));
            Near(poses[1] / 100, poses[0].Z, poses[0].X, poses[0].Y);
            var turned = unreal.Moved(WorldTransform.Identity, new RootMotion(Vector3.Zero, MathF.PI));
            Near(Vector3.Transform(Vector3.One, turned.Rotation), -1, -1, 1);
        }

        public static void ClipsAreRetargetedBakedAndReadBack(Context context)
        {
            var model = new Model(Arm(context).Skeleton());
            Equal(model.Retarget(Arm(context)).ClipCount, 1);
            byte[] glb = model.ParseGraph(PlaysReach.Replace('\'', '"')).Bake(new BakeOptions { Name = "baked", Seconds = 0.75 });
            var baked = Model.Load(context, "baked.glb", new LoadOptions { Read = _ => glb });
            var (skeleton, clip) = (baked.Skeleton(), baked.FindClip("baked"));
            var (pose, matrices) = (new Pose(skeleton), new Matrix[skeleton.Info.BoneCount]);
            baked.Sample(clip, 0.5, pose);
            pose.ToModelSpace(matrices);
            Near(matrices[skeleton.Find("händ")].Translation, 2, 2, 0);
            Expect(baked.Clip(clip).Tracks.Any(track => track.Bone == "händ"), "the hand's track");
        }

        public static void LoadingCallsBack(Context context)
        {
            var (files, errors) = (new List<string>(), new List<string>());
            Graph.Load(context, InRoot("demo/hero.json"), new LoadOptions { Read = File.ReadAllBytes, File = files.Add });
            Expect(files.Select(Path.GetFileName).SequenceEqual(new[] { "hero.json", "hero.glb" }), "both files");
            var options = new LoadOptions { Graph = { Report = (_, message) => errors.Add(message) } };
            Throws<LissomException>(() => Arm(context).ParseGraph(PlaysReach.Replace("reach", "raech").Replace('\'', '"'), options));
            Expect(errors.Single().Contains("raech"), "the error");
            Equal(Throws<LissomException>(() => Graph.Load(context, "a.json", new LoadOptions { Read = _ => null })).Code, ErrorCode.NotFound);
            Throws<FormatException>(() => Graph.Load(context, "a.json", new LoadOptions { Read = _ => throw new FormatException() }));
        }

        public static void OptionsStartFromTheLibrarysDefaults()
        {
            var options = new PlayOptions();
            Expect(options.Rate == 1 && options.BlendIn < 0, "the montage's own rate and blend");
            Equal((new TwoBoneIkOptions().Joint, new UpdateRate(3).Interpolate), (-1, true));
        }

        public static void ACustomNodeRunsOnWorkersWithNoGarbage(Context context)
        {
            const int Bone = 1, Speed = 2;
            context.RegisterNode(new NodeType
            {
                Name = "rise",
                Fields = new[]
                {
                    new NodeField { Key = "input", Kind = FieldKind.Input },
                    new NodeField { Key = "bone", Kind = FieldKind.Bone },
                    new NodeField { Key = "speed", Kind = FieldKind.Number },
                },
                StateSize = sizeof(float),
                Update = pass => pass.State<float>() += pass.Number(Speed) * pass.Dt,
                ChangeMotion = (NodePass pass, ref RootMotion motion) => motion.Translation.Z += pass.Dt,
                Evaluate = pass =>
                {
                    if (pass.Seed == 39 && pass.Tick == 5) pass.State<double>();
                    var bone = pass.Bone(pass.BoneOf(Bone));
                    bone.Translation.Y += pass.State<float>();
                    pass.SetBone(pass.BoneOf(Bone), bone);
                },
            });
            var graph = ArmGraph(context, "{'format': 1, 'output': 'b', 'nodes': {'a': {'type': 'clip', 'clip': 'reach'}," +
                "'b': {'type': 'rise', 'input': 'a', 'bone': 'arm', 'speed': 4}}}");
            var (crowd, alone) = (new Crowd(context, threads: 2), new Character(graph));
            var group = crowd.Spawn(graph, 40);
            for (int frame = 0; frame < 4; ++frame) crowd.Tick(0.125f);
            foreach (var each in group) Near(each.ModelPose[0].Translation, 2, 4, 0);
            Near(group[0].RootMotion.Translation, 0, 0, 0.125f);
            Throws<InvalidOperationException>(() => crowd.Tick(0.125f), "Double takes 8 bytes");

            alone.Tick(Dt);
            long before = GC.GetAllocatedBytesForCurrentThread();
            alone.Tick(Dt);
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0L);
        }
    }
}
