"""Caches of stored events. They hold good only for one server: its successor may lack the last commits."""

from collections import OrderedDict
from typing import Any
from weakref import WeakValueDictionary

_caches: WeakValueDictionary[int, OrderedDict[Any, Any]] = WeakValueDictionary()


def cache_of_events() -> OrderedDict[Any, Any]:
    cache: OrderedDict[Any, Any] = OrderedDict()
    _caches[id(cache)] = cache
    return cache


def empty_caches() -> None:
    for cache in _caches.values():
        cache.clear()
