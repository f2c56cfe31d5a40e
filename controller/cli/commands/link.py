"""`gammoneye link`: the way into a table that runs as a service, and so has no terminal of its own."""

from controller.cli.links import print_links, running_table
from controller.cli.refusal import Refusal
from controller.library.paths import find_paths
from controller.table.settings_file import SettingsError, load_settings
from controller.web.serving.server import Address, reached_at
from controller.web.site import Site


def command() -> None:
    """Print the link that controls this table, the link for a phone as its camera, and their QR codes."""
    paths = find_paths()
    try:
        web, token = load_settings().web, paths.token.read_text("ascii").strip()
    except SettingsError as error:
        raise Refusal(str(error)) from error
    except FileNotFoundError:
        raise Refusal(f"{paths.token} does not exist yet. Start the table with `gammoneye play`.") from None
    except (OSError, UnicodeError):
        raise Refusal(f"{paths.token} cannot be read. Run this as the user who runs the table.") from None
    running = running_table(paths.home)
    port = running.port or (web.port if web.enabled else 0)
    if not (port or running.phone):
        raise Refusal(f"{paths.settings} gives the table no fixed address. Set `enabled` and `port` under [web].")
    print_links(Site(Address(reached_at(web.host), port).url, token) if port else None, running.phone)
