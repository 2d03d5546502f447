"""The clips with root motion: short moves for a state machine, and long takes for motion matching."""
from .actions import lunge, vault
from .clip import Clip
from .footsteps import LEFT, RIGHT
from .locomotion import RUN, WALK
from .route import Route
from .travel import travel, travelling

SIDES = {"Left": LEFT, "Right": RIGHT}


def move_clips() -> list[Clip]:
    walk, run = WALK.speed, RUN.speed
    clips = [travelling("Walk_Forward", WALK), travelling("Run_Forward", RUN),
             travel("Walk_Start", Route({0: 0, 0.7: walk, 1.5: walk})),
             travel("Run_Start", Route({0: 0, 0.9: run, 1.5: run}))]
    for name, side in SIDES.items():
        clips += [travel(f"Walk_Stop_{name}", Route({0.2: walk, 0.95: 0, 1.5: 0}), side),
                  travel(f"Run_Stop_{name}", Route({0.1: run, 1.05: 0, 1.5: 0}), side),
                  travel(f"Turn_{name}_90", Route({1.2: 0}, {0: 0, 0.85: 90 * side})),
                  travel(f"Turn_{name}_180", Route({1.7: 0}, {0: 0, 1.3: 180 * side}))]
    pivot = Route({0.1: run, 1.5: -run, 1.8: -run}, facing={0.45: 0, 1.25: 180})
    return [*clips, travel("Run_Pivot", pivot, LEFT), travel("Run_Pivot_Right_Foot", pivot, RIGHT), lunge(), vault()]


def take_clips() -> list[Clip]:
    """Each begins and ends standing. Most turns are to one side, since matching mirrors its takes."""
    walk, run = WALK.speed, RUN.speed
    routes = {
        "Take_Stand": Route({9: 0}, {2: 0, 2.85: 90, 3.6: 90, 4.9: -90, 5.8: -90, 6.4: -45}),
        "Take_Walk": Route({0.5: 0, 1.2: walk, 4.2: walk, 4.9: 0, 5.8: 0, 6.4: 0.8, 8.4: 0.8, 9.2: walk, 10.2: walk,
                            10.9: 0, 11.8: 0}),
        "Take_Walk_Turns": Route({0.4: 0, 1.2: walk, 8.2: walk, 9: 0.3, 9.8: walk, 11: walk, 11.7: 0, 12.5: 0,
                                  13.7: walk, 14.4: walk, 15.1: 0, 16: 0},
                                 {0.3: 0, 1.2: 90, 2: 90, 4.6: -30, 5.4: -30, 6.4: 60, 8.3: 60, 9.7: 240, 12.3: 240,
                                  13.6: 60}),
        "Take_Run": Route({0.5: 0, 1.4: run, 3.6: run, 4.55: 0, 5.4: 0, 6.1: walk, 7: walk, 7.8: run, 9: run, 9.7: 2.6,
                           11.2: 2.6, 11.8: walk, 12.6: walk, 13.3: 0, 14.2: 0}),
        "Take_Run_Turns": Route({0.4: 0, 1.4: run, 5.2: run, 5.8: 3, 6.4: run, 7.4: run, 8.2: 0.4, 9: run, 10.2: run,
                                 11.15: 0, 11.9: 0, 13.2: run, 13.9: run, 14.85: 0, 15.6: 0},
                                {0.3: 0, 1.1: 90, 2: 90, 4.4: -30, 5.2: -30, 6.4: 60, 7.7: 60, 8.7: 240, 11.7: 240,
                                 12.7: 60}),
    }
    return [travel(name, route, fps=30) for name, route in routes.items()]
