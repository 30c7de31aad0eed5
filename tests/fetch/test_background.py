import asyncio

import pytest

from pubwatch.fetch.background import stream


async def count_to_two(emit):
    for item in (None, 1, 2):
        emit(item)
        await asyncio.sleep(0)


def test_items_arrive_in_order_with_no_loop_running():
    items = stream(count_to_two)
    assert next(items) is None
    with pytest.raises(RuntimeError, match="no running event loop"):
        asyncio.get_running_loop()
    assert list(items) == [1, 2]


def test_it_works_inside_another_loop_as_in_a_notebook():
    async def notebook():
        return list(stream(count_to_two))

    assert asyncio.run(notebook()) == [None, 1, 2]


def test_an_exception_reaches_the_caller_after_what_came_before_it():
    async def fail(emit):
        emit(1)
        raise LookupError

    items = stream(fail)
    assert next(items) == 1
    with pytest.raises(LookupError):
        next(items)


def test_closing_the_iterator_cancels_the_work():
    ended = []

    async def endless(emit):
        try:
            emit(1)
            await asyncio.Event().wait()
        finally:
            ended.append(True)

    items = stream(endless)
    next(items)
    items.close()
    assert ended
