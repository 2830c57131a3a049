"""Finds what an unqualified name means where it stands."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

from xrefgen.index.resolver import choice, identity, members, templates, visibility
from xrefgen.index.resolver.memory import UNSETTLED
from xrefgen.index.resolver.names import Homes
from xrefgen.index.resolver.values import NOTHING, UNKNOWN, Bindings, Entity, Found, Level, Type, Unit, home_of
from xrefgen.index.units import MACROS_KEY, ROOT_KEY
from xrefgen.model import Expression, Flag, Kind
from xrefgen.ops import Mode

if TYPE_CHECKING:
    from xrefgen.index.resolver.core import Resolver

# A linker finds these wherever they are declared. Anything else that no include reaches may be a namesake.
_LINKED = frozenset({Kind.FUNCTION, Kind.VARIABLE, Kind.CLASS, Kind.STRUCT, Kind.UNION, Kind.ENUM})
_OUTERMOST = (Level(homes=(ROOT_KEY,)),)


def find_name(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> Found:
    _, scope, name, mode = expression
    homes = resolver.program.homes(name)
    textual = resolver.rules.textual_includes
    if textual and not homes:
        return resolver.opaque(name).alone()
    found = _look_up(resolver, unit, scope, name, mode, homes, bound)
    if found is None and textual and mode == Mode.TYPE:
        # The parser cannot tell a type from a value in `sizeof(x)`, `(x) - y` or `f<x>`.
        found = _look_up(resolver, unit, scope, name, Mode.VALUE, homes, bound)
    if found is not None:
        return found
    if textual:
        found = _ask_hosts(resolver, unit, name, mode, homes) or _out_of_sight(resolver, unit, scope, name, mode, homes)
    return found or resolver.opaque(name).alone()


def _look_up(
    resolver: Resolver, unit: Unit, scope: int, name: str, mode: int, homes: Homes, bound: Bindings
) -> Found | None:
    if MACROS_KEY in homes and (macros := visibility.visible_macros(resolver, unit, homes[MACROS_KEY], mode)):
        return macros
    if mode == Mode.MACRO:
        return None
    for level in levels(resolver, unit, scope):
        found = None
        if level.homes:
            entities: tuple[Entity, ...] = ()
            for home in level.homes:
                if home in homes:
                    entities += homes[home]
            if entities:
                found = choice.choose(resolver, visibility.visible(resolver, unit, entities), mode)
        elif level.names is not None:
            if name in level.names:
                named = resolver.find(unit, level.names[name], bound)
                fits = mode < Mode.METHOD or not named.entities or named.entities[0].flags & Flag.OPAQUE
                found = named if fits else choice.choose(resolver, named.entities, mode, named.bound)
        elif level.owner is not None and homes:
            owner = level.owner
            if bound:
                owner = Type(owner.entity, templates.own_bindings(resolver, owner.entity, bound), 0, owner.constant)
            found = members.member(resolver, unit, owner, name, mode, unqualified=True)
        if found is not None:
            return found
    return None


def _ask_hosts(resolver: Resolver, unit: Unit, name: str, mode: int, homes: Homes) -> Found | None:
    """A fragment, or a header that lacks an include, means what its includers would."""
    if not unit.hosts:
        return None
    if "hosts" not in unit.memo:
        unit.memo["hosts"] = resolver.program.hosts(unit.file)
    answers = []
    for host, scope in unit.memo["hosts"]:
        found = _look_up(resolver, host, scope, name, mode, homes, ())
        own = [macro for macro in homes.get(MACROS_KEY, ()) if macro.file == host.file]
        if own := [macro for macro in own if mode >= Mode.CALLED or not macro.flags & Flag.PARAMETERISED]:
            found = Found(tuple(own), sure=len(own) == 1)
        if found is not None:
            answers.append(found)
    return merge(answers) if answers else None


def _out_of_sight(resolver: Resolver, unit: Unit, scope: int, name: str, mode: int, homes: Homes) -> Found | None:
    for level in levels(resolver, unit, scope) if mode != Mode.MACRO else ():
        entities = tuple(entity for home in level.homes for entity in homes.get(home, ()))
        if found := unseen(resolver, entities, mode):
            return found
    # It may be a member of a base that we cannot see, or be declared where this text is expanded.
    return anything_named(resolver, name) if mode != Mode.MACRO else Found(homes.get(MACROS_KEY, ()), sure=False)


def unseen(resolver: Resolver, entities: tuple[Entity, ...], mode: int) -> Found | None:
    """The meaning of a name in the right namespace, whose declaration no include leads to."""
    found = choice.choose(resolver, tuple(entity for entity in entities if not entity.flags & Flag.PRIVATE), mode)
    if found is None or all(entity.kind in _LINKED or entity.home for entity in found.entities):
        return found
    return Found(found.entities, sure=False)


def levels(resolver: Resolver, unit: Unit, scope: int) -> tuple[Level, ...]:
    """Where lookup goes from a scope, innermost first."""
    known: tuple[Level, ...] = unit.memo.get(scope, UNSETTLED)
    return known if known is not UNSETTLED else resolver.remember(unit.memo, scope, _OUTERMOST, _levels, unit, scope)


def _levels(resolver: Resolver, unit: Unit, number: int) -> tuple[Level, ...]:
    if number < 0:
        return (Level(homes=_with_used(resolver, unit, [ROOT_KEY])),)
    scope = unit.scopes[number]
    outer = levels(resolver, unit, scope.parent)
    inner = [Level(names=scope.names)] if scope.names else []
    if (owner := resolver.type_of(unit, scope.owner)) is not None:
        entered = {level.homes[0] if level.homes else level.owner and level.owner.entity.key for level in outer}
        inner.append(_level(resolver, unit, Type(owner.entity, owner.bound, 0, scope.constant)))
        # A member defined outside its class sees everything around the class.
        around = identity.owner_of(resolver, owner.entity) if resolver.rules.textual_includes else None
        while around is not None and around.key not in entered:
            entered.add(around.key)
            inner.append(_level(resolver, unit, Type(around, owner.bound)))
            around = identity.owner_of(resolver, around)
    if (used := resolver.type_of(unit, scope.using)) is not None:
        outer = _using(resolver, unit, outer, used)
    return *inner, *outer


def _level(resolver: Resolver, unit: Unit, owner: Type) -> Level:
    if owner.entity.kind == Kind.NAMESPACE and resolver.rules.textual_includes:
        return Level(homes=_with_used(resolver, unit, [home_of(owner.entity)]))
    return Level(owner=owner)


def _using(resolver: Resolver, unit: Unit, outer: tuple[Level, ...], used: Type) -> tuple[Level, ...]:
    """A used namespace's names appear in the nearest namespace around both it and the directive."""
    added = _level(resolver, unit, used)
    if not added.homes:
        return *outer[:-1], added, outer[-1]
    around = {ROOT_KEY}
    owner = identity.owner_of(resolver, used.entity)
    while owner is not None and owner.key not in around:
        around.add(owner.key)
        owner = identity.owner_of(resolver, owner)
    at = next(at for at, level in enumerate(outer) if level.homes and level.homes[0] in around)
    return *outer[:at], Level(homes=tuple(dict.fromkeys(outer[at].homes + added.homes))), *outer[at + 1 :]


def _with_used(resolver: Resolver, unit: Unit, homes: list[int]) -> tuple[int, ...]:
    """Adds the namespaces that included files have these namespaces use."""
    wildcards = resolver.program.homes("*") if resolver.rules.textual_includes else {}
    for home in homes:
        for wildcard in visibility.visible(resolver, unit, wildcards[home]) if home in wildcards else ():
            if wildcard.file != unit.file:
                source, declaration = resolver.source(wildcard)
                used = resolver.type_of(source, declaration.type)
                if used is not None and used.entity.key and home_of(used.entity) not in homes:
                    homes.append(home_of(used.entity))
    return tuple(homes)


def anything_named(resolver: Resolver, name: str, required: int = 0) -> Found:
    return resolver.remember(resolver.memo, (name, required), UNKNOWN, _anything_named, name, required)


def _anything_named(resolver: Resolver, name: str, required: int) -> Found:
    entities = [
        entity.canonical or identity.canonical(resolver, entity)
        for entity in chain.from_iterable(resolver.program.homes(name).values())
        if entity.flags & required == required and entity.kind not in (Kind.IMPORT, Kind.CONSTRUCTOR)
    ]
    return Found(tuple(dict.fromkeys(entities)), sure=False)


def find_guess(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> Found:
    name = expression[1]
    macros = resolver.program.homes(name).get(MACROS_KEY)
    return (macros and visibility.visible_macros(resolver, unit, macros, Mode.VALUE)) or anything_named(resolver, name)


def find_either(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> Found:
    return merge([resolver.find(unit, alternative, bound) for alternative in expression[1:]])


def find_first(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> Found:
    """Failing that, the last."""
    found = NOTHING
    for alternative in expression[1:]:
        found = resolver.find(unit, alternative, bound)
        if found.sure and found.entities and not found.entities[0].flags & Flag.OPAQUE:
            break
    return found


def merge(answers: Iterable[Found]) -> Found:
    """One answer where all agree, and otherwise every entity as a possibility."""
    first, *rest = [found for found in answers if found.entities] or [NOTHING]
    if all(found.entities == first.entities and found.sure >= first.sure for found in rest):
        return first
    return Found(tuple(dict.fromkeys(chain(first.entities, *(found.entities for found in rest)))), sure=False)
