"""A software renderer for posed glTF characters. It needs numpy and Pillow, and no GPU."""
from .camera import Camera, frame_cameras
from .gltf import RenderError
from .model import Model
from .output import contact_sheet, label, save_gif
from .pose import Pose, clip_pose, read_run, rest_pose
from .scene import Style, render
from .shapes import Shapes

__all__ = ["Camera", "Model", "Pose", "RenderError", "Shapes", "Style", "clip_pose", "contact_sheet",
           "frame_cameras", "label", "read_run", "render", "rest_pose", "save_gif"]
