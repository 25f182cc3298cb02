from .core.errors import (
    CutscoreError as CutscoreError,
    MediaError as MediaError,
    PlanError as PlanError,
    UsageError as UsageError,
)
from .jobs.analyze import analyze as analyze
from .jobs.batch import BatchResult as BatchResult, batch as batch
from .jobs.compose import compose as compose
from .jobs.demo import demo as demo
from .jobs.find import FoundMoment as FoundMoment, find as find
from .jobs.index import IndexReport as IndexReport, index as index
from .jobs.make import make as make
from .jobs.render import render as render
from .jobs.reports import ClipReport as ClipReport, SongReport as SongReport
from .jobs.suggest import Suggestion as Suggestion, suggest as suggest
from .jobs.taste import (
    TasteSong as TasteSong,
    clear_taste as clear_taste,
    pick_songs as pick_songs,
    refuse_songs as refuse_songs,
    show_taste as show_taste,
)
from .jobs.upkeep import (
    LibrarySong as LibrarySong,
    PruneReport as PruneReport,
    list_library as list_library,
    prune_library as prune_library,
)
from .lab.calls import evaluate as evaluate, train as train
from .plan.model import Plan as Plan
from .plan.storage import load_plan as load_plan
from .request.values import Moment as Moment
from .studio.launch import studio as studio
