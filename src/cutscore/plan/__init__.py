"""The plan: one plain value that says what a video is made of, and from which every output is rendered."""

from cutscore.plan.model import Caption, Excerpt, Look, Picture, Plan, Song, Title
from cutscore.plan.score import Mood, Part, Score, Signature
from cutscore.plan.shot import Shot, Trim, View

__all__ = [
    "Caption",
    "Excerpt",
    "Look",
    "Mood",
    "Part",
    "Picture",
    "Plan",
    "Score",
    "Shot",
    "Signature",
    "Song",
    "Title",
    "Trim",
    "View",
]
