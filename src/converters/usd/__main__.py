"""USD, through OpenUSD. ../README.md gives the arguments and the result."""

import re
import sys

LIBRARY_IS_ABSENT = 127


def main(arguments: list[str]) -> int:
    try:
        from pxr import Tf
    except ImportError:
        return LIBRARY_IS_ABSENT
    from handover import Handover
    from stage import convert

    if not arguments:
        return 0
    file, result, seconds, _clip, variant = arguments
    try:
        with open(result, "wb") as out:
            handover = Handover(out)
            convert(file, float(seconds) if seconds else None, variant, handover)
            handover.finish()
    except Tf.ErrorException as failure:
        causes = [" ".join(error.commentary.split()) for error in failure.args]
        print("\n" + next((cause for cause in causes if re.search(r":\d+:\d+: ", cause)), causes[0]))
        return 1
    except SystemExit as refusal:
        print(f"\n{refusal}")
        return 1
    return 0


sys.exit(main(sys.argv[1:]))
