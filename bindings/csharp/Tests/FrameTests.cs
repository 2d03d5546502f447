using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using static Lissom.Tests.Support;

namespace Lissom.Tests
{
    internal static class FrameTests
    {
        public static void AFrameMakesNoGarbage(Context context)
        {
            var graph = Hero(context);
            int speed = graph.FindParameter("speed"), bones = graph.Info.BoneCount, steps = 0, called = 0;
            var crowd = new Crowd(context, threads: 2);
            var group = crowd.Spawn(graph, 40, new CharacterOptions { LocalPose = true });
            var (hero, remote) = (group[0], new Character(graph));
            hero.EventFired += _ => ++called;
            hero.Updating += (_, _, _, _) => ++called;
            hero.StartSending();
            remote.StartReceiving();
            group.SetSkinTarget(0, new Matrix[40 * graph.Skeleton().Skin(0).Joints.Length]);
            var view = group.ViewModelPoses();
            var (speeds, places) = (Enumerable.Repeat(4f, 40).ToArray(), new WorldTransform[40]);
            var (locals, options) = (new Transform[40 * bones], new PlayOptions { Rate = 2 });
            var (snapshot, packet) = (new byte[graph.Info.MaxSnapshotSize], new byte[hero.ReplicationStatus.MaxPacketSize]);

            void Play(int frames)
            {
                for (int frame = 0; frame < frames; ++frame)
                {
                    group.Set(speed, speeds);
                    group.Transform(places);
                    group.SetTransform(places);
                    foreach (var each in group) each.SetTransform(context.Moved(each.Transform, each.RootMotion));
                    if (frame % 60 == 0) hero.Play("switch_weapon", options);
                    if (frame % 2 == 0) crowd.Tick(Dt);
                    else InSteps(crowd);
                    foreach (var fired in group.Events) steps += fired.Name == "step" ? 1 : 0;
                    group.WriteLocalPoses(locals);
                    Expect(hero.ModelPose[3].Translation == view[0][3].Translation, "one pose");
                    Expect(hero.Curves.Length + hero.Events.Length + hero.Montage("switch_weapon").Section.Length >= 0, "results");
                    hero.Save(snapshot);
                    remote.ReadPacket(packet.AsSpan(0, hero.WritePacket(0, packet)));
                    remote.Tick(Dt);
                }
            }

            Play(120);
            (steps, called) = (0, 0);
            long before = GC.GetAllocatedBytesForCurrentThread();
            Play(120);
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0L);
            Expect(steps > 40 && called > 120, "events and callbacks in those frames");
            GC.KeepAlive(new byte[1 << 16]);
            Expect(GC.GetAllocatedBytesForCurrentThread() > before, "a counter that sees garbage");
        }

        public static void ThreadsAndStepsChangeNoBit(Context context)
        {
            var graph = Hero(context);
            var (threaded, plain) = (new Crowd(context, threads: 3), new Crowd(context));
            var (many, few) = (threaded.Spawn(graph, 100), plain.Spawn(graph, 100));
            float[] speeds = Enumerable.Range(0, 100).Select(i => i / 20f).ToArray();
            many.Set(graph.FindParameter("speed"), speeds);
            for (int i = 0; i < 100; ++i) few[i].Set(graph.FindParameter("speed"), speeds[i]);
            for (int frame = 0; frame < 20; ++frame)
            {
                plain.Tick(Dt);
                threaded.Begin(Dt);
                var evaluation = Task.Run(threaded.Evaluate);
                Equal(many[7].Get(graph.FindParameter("speed")).X, speeds[7]);
                evaluation.Wait();
                threaded.Finish();
            }
            Expect(many.Select(one => one.Hash).SequenceEqual(few.Select(one => one.Hash)), "equal hashes");
        }

        public static void WhatAHandlerThrowsComesOutOfTheTickOnceItIsComplete(Context context)
        {
            var crowd = new Crowd(context);
            var group = crowd.Spawn(ArmGraph(context), 2);
            var seen = new List<Character>();
            UpdateCallback thrower = (_, _, _, _) => throw new FormatException("mine");
            group[0].Updating += thrower;
            group[1].Updating += (character, _, _, _) =>
            {
                Throws<LissomException>(character.Dispose, "callback");
                Throws<InvalidOperationException>(context.Dispose);
                seen.Add(character);
            };
            Throws<FormatException>(() => crowd.Tick(0.25f), "mine");
            Near(group[0].ModelPose[0].Translation, 1.5f, 2, 0);
            group[0].Updating -= thrower;
            crowd.Tick(0.25f);
            Expect(seen.SequenceEqual(new[] { group[1], group[1] }), "the other's handler, twice");
        }

        public static void MistakesAreExceptionsThatNameThem(Context context)
        {
            var graph = Hero(context);
            var group = new Crowd(context).Spawn(graph, 2);
            using var other = new Context();
            Equal(Throws<LissomException>(() => graph.FindParameter("sped"), "\"speed\"").Code, ErrorCode.NotFound);
            Equal(Throws<LissomException>(() => Graph.LoadPack(context, new byte[64])).Code, ErrorCode.BadInput);
            Throws<LissomException>(() => group.Set(0, new[] { 1, float.NaN }), "characters[1]");
            Throws<LissomException>(() => group.WriteModelPose(new Matrix[2]), "must hold");
            Throws<ArgumentException>(() => group.Set(0, new float[3]), "values has 3");
            Throws<ArgumentException>(() => group.WriteModelPose(new Matrix[1001]), "evenly");
            Throws<ArgumentException>(() => group[0].Play("a\0b"), "zero byte");
            Throws<ArgumentException>(() => group[0].Reload(Hero(other)), "another context");
            Throws<ArgumentNullException>(() => group[0].Reload(null!));
            group[0].Reload(Hero(other).Share(context));
        }

        public static void SnapshotsAndPacketsCarryTheState(Context context)
        {
            var graph = ArmGraph(context);
            var (server, copy, client) = (new Character(graph), new Character(graph), new Character(graph));
            server.StartSending();
            client.StartReceiving(predicted: true);
            server.Tick(0.5f);
            copy.Restore(server.Save());
            byte[] packet = new byte[server.ReplicationStatus.MaxPacketSize];
            client.ReadPacket(packet.AsSpan(0, server.WritePacket(0, packet)));
            client.RestoreReceived();
            foreach (var each in new[] { copy, client })
            {
                Equal(each.StateHash, server.StateHash);
                each.Tick(0.25f);
                Near(each.ModelPose[0].Translation, 2.5f, 2, 0);
            }
        }

        public static void TheInspectorGivesEachNode(Context context)
        {
            var character = new Character(ArmGraph(context), new CharacterOptions { Trace = true });
            character.Tick(0.25f);
            var node = character.Inspect().Single();
            Equal((node.Name, node.Type, node.Weight, node.Numbers["time"]), ("a", "clip", 1f, 0.25));
        }

        public static void AMatrixTransformsAsSystemNumericsDoes()
        {
            var turn = Matrix4x4.CreateRotationZ(MathF.PI / 2) * Matrix4x4.CreateTranslation(1, 2, 3);
            var matrix = Matrix.FromMatrix4x4(turn);
            Near(new Vector3(matrix.M00, matrix.M10, matrix.M20), 0, 1, 0);
            Near(matrix.Translation, 1, 2, 3);
            Equal(matrix.ToMatrix4x4(), turn);
        }

        private static void InSteps(Crowd crowd)
        {
            crowd.Begin(Dt);
            crowd.Evaluate();
            crowd.Finish();
        }
    }
}
