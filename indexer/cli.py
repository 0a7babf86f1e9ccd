"""The `keyco` command. It imports nothing heavy until it knows that there is work to do."""

import gc
import os
import signal
import sys

from keyco.errors import KeycoError

HELP = """\
usage: keyco COMMAND [OPTIONS]

A workbench for subject indexers. To look around: keyco serve --demo

The site
  serve                 Run the site, with a worker for its jobs
  worker                Run jobs, for a site on this or another machine

Records and vocabularies
  import_records        Read records into a domain, which is created if new
  undo_import           Take back an import of records
  import_vocabulary     Read a thesaurus into a domain, which is created if new
  export_records        Write a domain's records to a file
  export_vocabulary     Write a domain's vocabulary to a file

Suggestions
  annotate_batch        Suggest keyphrases for files of records, or for the queue
  auto_index            Index the pending records that promise enough
  undo_auto_index       Take back an automatic run
  evaluate              Score methods against indexed records
  train                 Refit a domain's ranker
  cache_model           Build a domain's model ahead of its use on this machine
  train_bundled_ranker  Rebuild the ranker that new domains start with
  tune                  Find a domain's best λ for TopicCoRank
  train_tagger          Train a part-of-speech tagger from a treebank

Administration
  createsuperuser       Create an admin
  changepassword        Set a user's password
  create_token          Print a new API token for a user
  revoke_token          Revoke a user's API tokens
  backup                Save all data to one file, while the site runs
  restore               Load a backup

`keyco COMMAND --help` lists a command's options, and `keyco help` Django's own commands too.
Data lives in your data folder; KEYCO_HOME moves it, and DATABASE_URL selects PostgreSQL.
"""


def limit_threads() -> None:
    """Default the numeric libraries to one thread, before NumPy loads.

    keyco's matrices are small: thread pools cost more than they save, and fight with `--jobs`.
    """
    for name in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{name}_NUM_THREADS", "1")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")


def prepare_process() -> None:
    limit_threads()
    # Loading modules makes many objects and no garbage. `finish_loading` lowers this again.
    gc.set_threshold(1_000_000)
    # Once glibc has freed a block this large, it keeps smaller ones instead of handing them back
    # to the system after each batch, to be faulted in again. It does so for up to 32 MiB.
    bytes(30 * 2**20)
    # Not a default: a shell may carry the settings of another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "indexer.settings"


def finish_loading() -> None:
    """Keep the garbage collector off all that is loaded by now, and let it look at the rest."""
    gc.freeze()
    # Imports and batches make many objects and little garbage.
    gc.set_threshold(50_000)


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(HELP, end="")
    elif arguments == ["--version"]:
        from importlib.metadata import version

        print(version("keyco"))
    else:
        _run(arguments)


def _run(arguments: list[str]) -> None:
    try:
        prepare_process()
        from django.core.management import execute_from_command_line

        execute_from_command_line(["keyco", *arguments])
    except KeycoError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
    finally:
        # Spares the interpreter's exit a walk through every object.
        gc.freeze()
