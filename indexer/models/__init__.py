"""The database, which is the only truth. Everything beside it is a cache."""

from indexer.models.accounts import *  # noqa: F403
from indexer.models.automatic import *  # noqa: F403
from indexer.models.decisions import *  # noqa: F403
from indexer.models.deliveries import *  # noqa: F403
from indexer.models.domains import *  # noqa: F403
from indexer.models.edits import *  # noqa: F403
from indexer.models.encoders import *  # noqa: F403
from indexer.models.jobs import *  # noqa: F403
from indexer.models.records import *  # noqa: F403
from indexer.models.reviews import *  # noqa: F403
from indexer.models.team import *  # noqa: F403
from indexer.models.thesauri import *  # noqa: F403
from indexer.models.training import *  # noqa: F403
from indexer.models.upkeep import *  # noqa: F403
from indexer.models.vocabulary import *  # noqa: F403
