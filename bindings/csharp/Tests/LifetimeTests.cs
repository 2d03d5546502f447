using System;
using System.Threading.Tasks;
using static Lissom.Tests.Support;

namespace Lissom.Tests
{
    internal static class LifetimeTests
    {
        public static void WhatIsDisposedOfThrowsAndWhatWasMadeFromItLivesOn(Context context)
        {
            var graph = ArmGraph(context);
            var (crowd, alone) = (new Crowd(context, threads: 2), new Character(graph));
            var member = crowd.Spawn(graph);
            graph.Dispose();
            graph.Dispose();
            crowd.Dispose();
            Throws<ObjectDisposedException>(() => crowd.Tick(Dt), "Crowd");
            Throws<ObjectDisposedException>(() => member.Tick(Dt), "Character");
            alone.Tick(0.5f);
            var pose = alone.ModelPose;
            context.Dispose();
            Near(pose[0].Translation, 2, 2, 0);
            Throws<ObjectDisposedException>(() => alone.Tick(Dt), "Context");
            alone.Dispose();
        }

        public static void ACrowdKeepsItsCharactersAndTheirTargets(Context context)
        {
            var crowd = new Crowd(context);
            PoseView? view = null;
            Abandon(() => view = crowd.Spawn(ArmGraph(context), 3).ViewModelPoses());
            crowd.Tick(0.5f);
            Equal(crowd.Size, 3);
            Near(view![2][0].Translation, 2, 2, 0);
        }

        public static void TheCollectorFreesACharacterAtTheContextsNextCall(Context context)
        {
            var graph = Hero(context);
            WeakReference? target = null;
            Abandon(() =>
            {
                var skin = new Matrix[graph.Skeleton().Skin(0).Joints.Length];
                var character = new Character(graph);
                character.EventFired += _ => character.Stop("switch_weapon");
                new CharacterGroup(context, new[] { character }).SetSkinTarget(0, skin);
                target = new WeakReference(skin);
            });
            Expect(target!.IsAlive, "the target, while the library has the character");
            Abandon(() => graph.FindParameter("speed"));
            Expect(!target.IsAlive, "no target, once it has not");
        }

        public static void TheCollectorFreesAWholeContextEvenInAnOpenFrame()
        {
            WeakReference? target = null;
            Abandon(() =>
            {
                var crowd = new Crowd(new Context(), threads: 2);
                var skins = new Matrix[2 * 256];
                crowd.Spawn(Hero(crowd.Context), 2).SetSkinTarget(0, skins);
                crowd.Begin(Dt);
                target = new WeakReference(skins);
            });
            Expect(!target!.IsAlive, "the context's memory to be let go");
        }

        public static void AFailedTargetLeavesEveryCharacterWithMemory(Context context)
        {
            var crowd = new Crowd(context);
            var (hero, arm) = (crowd.Spawn(Hero(context)), crowd.Spawn(ArmGraph(context)));
            WeakReference? target = null;
            Abandon(() =>
            {
                // The arm has no skin, and the hero before it has taken its part by then.
                var skins = new Matrix[2 * 256];
                var group = new CharacterGroup(context, new[] { hero, arm });
                Throws<LissomException>(() => group.SetSkinTarget(0, skins), "characters[1]");
                target = new WeakReference(skins);
            });
            Expect(target!.IsAlive, "the memory that the hero writes to");
            GC.KeepAlive(crowd);
        }

        public static void ThreadsMayShareAContextWhileFinalisersRun(Context context)
        {
            var graph = ArmGraph(context);
            Parallel.For(0, 400, i =>
            {
                var character = new Character(graph);
                character.Tick(i / 400f);
                if (i % 100 == 0) GC.Collect();
                Near(character.ModelPose[0].Translation, 1 + (i / 200f), 2, 0);
            });
        }
    }
}
