"""Convert documents with pymupdf4llm or markitdown, in one process: run_documents.py PEER FILE..."""

import importlib
import sys


def main(peer: str, paths: list[str]) -> None:
    library = importlib.import_module(peer)
    if peer == "pymupdf4llm":
        for path in paths:
            library.to_markdown(path, use_ocr=False, header=False, footer=False)
        return
    converter = library.MarkItDown()
    for path in paths:
        try:
            converter.convert(path)
        except library.MarkItDownException as error:
            print(path, error, file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
