"""Converts pages with crawl4ai's defaults, and prints the seconds that took once it had started.

Usage: run_crawl4ai.py BROWSER LIST
"""

import asyncio
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from crawl4ai import AsyncWebCrawler
from crawl4ai.browser_manager import BrowserManager


def use_browser(program: str) -> None:
    """crawl4ai has no setting for the program, and would want one that Playwright downloaded."""
    defaults = BrowserManager._build_browser_args

    def with_program(manager: Any) -> dict[str, Any]:
        return {**defaults(manager), "executable_path": program}

    BrowserManager._build_browser_args = with_program


async def convert(urls: list[str]) -> float:
    async with AsyncWebCrawler() as crawler:
        started = time.perf_counter()
        results = await crawler.arun_many(urls)
        seconds = time.perf_counter() - started
    failed = [result for result in results if not (result.success and result.markdown)]
    # A few refusals leave the time about right, and can only shorten it.
    if len(failed) > len(urls) // 10:
        raise RuntimeError(f"{len(failed)} pages failed, such as {failed[0].url}: {failed[0].error_message}")
    return seconds


def main() -> None:
    program, listing = sys.argv[1:]
    use_browser(program)
    with redirect_stdout(sys.stderr):  # Its log would mix with the result.
        seconds = asyncio.run(convert(Path(listing).read_text().split()))
    print(seconds)


if __name__ == "__main__":
    main()
