"""Type parameters: binding them to arguments, deducing them, and choosing a template's special case."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from xrefgen import ops
from xrefgen.index.resolver import ancestry, declarations, identity, inference
from xrefgen.index.resolver.values import UNION, Bindings, Entity, Found, Type, Unit
from xrefgen.model import CLASSES, FUNCTIONS, Expression, Flag, Kind
from xrefgen.ops import Form

if TYPE_CHECKING:
    from xrefgen.index.resolver.core import Resolver

Deduced = dict[Entity | int, Type | None]
# Recursive templates nest their arguments without end.
_DEEPEST_TYPE = 8
_NO_GENERICS: frozenset[Entity] = frozenset()


def generics(resolver: Resolver, entity: Entity) -> tuple[Entity, ...]:
    if entity.generics is None:
        entity.generics = ()
        if entity.file >= 0:
            unit, declaration = resolver.source(entity)
            entity.generics = tuple([identity.entity_of(resolver, unit, number) for number in declaration.generics])
    return entity.generics


def _generics_in_reach(resolver: Resolver, entity: Entity) -> frozenset[Entity]:
    owner = identity.owner_of(resolver, entity)
    outer = in_reach(resolver, owner) if owner is not None and owner.kind != Kind.NAMESPACE else frozenset()
    return outer.union(generics(resolver, entity))


def in_reach(resolver: Resolver, entity: Entity) -> frozenset[Entity]:
    if entity.reach is not None:
        return entity.reach
    doubts = resolver.doubts
    reach = resolver.remember(resolver.memo, ("reach", entity), _NO_GENERICS, _generics_in_reach, entity)
    if resolver.doubts == doubts:
        entity.reach = reach
    return reach


def own_bindings(resolver: Resolver, entity: Entity, bound: Bindings) -> Bindings:
    """Those that can matter inside the entity. Of two for one parameter, the first counts."""
    reach = entity.reach or in_reach(resolver, entity) if bound else None
    if not reach:
        return ()
    own: Deduced = {}
    for parameter, argument in bound:
        if parameter in reach:
            own.setdefault(parameter, argument)
    return tuple(own.items())


def is_open(type_: Type | None) -> bool:
    """Whether binding type parameters could change it."""
    if type_ is None or type_.entity.kind == Kind.TYPE_PARAMETER:
        return True
    return bool(type_.bound) and any(is_open(each) for _, each in type_.bound)


def _nesting(type_: Type | None) -> int:
    deepest = 0
    for _, each in type_.bound if type_ else ():
        deepest = max(deepest, _nesting(each))
    return deepest + (type_ is not None)


def find_template(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> Found:
    found = resolver.find(unit, expression[1], bound)
    if not found.entities or found.entities[0].kind not in FUNCTIONS:
        return found
    return Found(found.entities, found.sure, found.bound, found.receiver, arguments(resolver, unit, expression, bound))


def arguments(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> tuple[Type | None, ...]:
    given = []
    for argument in expression[2:]:
        type_ = declarations.written_type(resolver, unit, argument, bound)
        given.append(type_ if type_ is None or not type_.bound or _nesting(type_) < _DEEPEST_TYPE else None)
    return tuple(given)


def bind(resolver: Resolver, entity: Entity, given: tuple[Type | None, ...], outer: Bindings) -> Bindings:
    parameters = generics(resolver, entity)
    if not parameters:
        return tuple(enumerate(given))
    bound: Bindings = tuple(zip(parameters, given, strict=False))
    if outer:
        bound = tuple([pair for pair in outer if pair[0] not in parameters]) + bound
    for parameter in parameters[len(given) :]:
        unit, declaration = resolver.source(parameter)
        if declaration.default:
            bound += ((parameter, declarations.written_type(resolver, unit, declaration.default, bound)),)
    return bound


def apply(resolver: Resolver, unit: Unit, expression: Expression, bound: Bindings) -> Type | None:
    found = resolver.find(unit, expression[1], bound)
    given = arguments(resolver, unit, expression, bound)
    if len(found.entities) == 1 and found.sure and found.entities[0].kind == Kind.ALIAS:
        alias = found.entities[0]
        if generics(resolver, alias):
            outer = own_bindings(resolver, alias, found.bound + bound)
            return declarations.type_of_entity(resolver, alias, bind(resolver, alias, given, outer))
    template = resolver.type_of(unit, expression[1], bound)
    if template is None or template.entity.kind == Kind.TYPE_PARAMETER:
        return None
    if template.entity.kind not in CLASSES:
        return template
    return resolver.remember(resolver.memo, ("instance", template, given), template, _instance, template, given)


def _instance(resolver: Resolver, template: Type, given: tuple[Type | None, ...]) -> Type:
    instance = Type(template.entity, bind(resolver, template.entity, given, template.bound), 0, False, Form.STATIC)
    cases = _special_cases(resolver, template.entity) if resolver.rules.textual_includes else None
    return resolver.remember(resolver.memo, instance, instance, _special_case, instance, cases) if cases else instance


def _special_cases(resolver: Resolver, primary: Entity) -> list[Entity]:
    if primary.cases is None:
        named = chain.from_iterable(resolver.program.homes(primary.name).values()) if primary.file >= 0 else ()
        special = Flag.SPECIALISED | Flag.DEFINITION
        primary.cases = [
            case
            for case in named
            if case.flags & special == special and case.kind in CLASSES and not primary.flags & Flag.SPECIALISED
            if case.home == primary.home or resolver.source(case)[1].qualifier
        ]
    return primary.cases


def _with_patterns(resolver: Resolver, cases: list[Entity]) -> list[tuple[Entity, list[Type]]]:
    return [(case, patterns) for case in cases if (patterns := _patterns(resolver, case))]


def _patterns(resolver: Resolver, case: Entity) -> list[Type]:
    """A pattern is matched by its form, so the templates in it stand for themselves, whatever cases they have."""
    unit, declaration = resolver.source(case)
    patterns = [_pattern(resolver, unit, pattern) for pattern in declaration.pattern]
    return [] if None in patterns else [pattern for pattern in patterns if pattern]


def _pattern(resolver: Resolver, unit: Unit, number: int) -> Type | None:
    expression = unit.expression(number)
    if expression[0] == ops.QUALIFIED:
        inner = _pattern(resolver, unit, expression[1])
        return inner and Type(inner.entity, inner.bound, inner.depth + expression[2], *expression[3:])
    if expression[0] == ops.APPLY:
        found = resolver.find(unit, expression[1])
        if len(found.entities) != 1 or found.entities[0].kind not in CLASSES:
            return None
        given = tuple(_pattern(resolver, unit, argument) for argument in expression[2:])
        parameters = generics(resolver, found.entities[0]) or range(len(given))
        return Type(found.entities[0], tuple(zip(parameters, given, strict=False)))
    # What depends on another template is a constraint that we do not follow.
    depends = expression[0] == ops.MEMBER and expression[1] > 0 and unit.expressions[expression[1]][0] == ops.APPLY
    return None if depends else declarations.written_type(resolver, unit, number, ())


def _special_case(resolver: Resolver, instance: Type, cases: list[Entity]) -> Type:
    bound = dict(instance.bound)
    given = [bound.get(parameter) for parameter in generics(resolver, instance.entity)]
    first = given[0] and given[0].entity if given else None
    matches = []
    key = "patterns", instance.entity
    patterned: list[tuple[Entity, list[Type]]] = resolver.remember(resolver.memo, key, [], _with_patterns, cases)
    for case, patterns in patterned:
        if patterns[0].entity is not first and patterns[0].entity.kind != Kind.TYPE_PARAMETER and not patterns[0].bound:
            continue
        deduced: Deduced = {}
        wanted = generics(resolver, case)
        if all(_matches(pattern, each, wanted, deduced) for pattern, each in zip(patterns, given, strict=False)):
            exactness = sum(_nesting(pattern) * 4 + pattern.depth * 2 + pattern.constant for pattern in patterns)
            matches.append((exactness - len(wanted) / 16, Type(case, tuple(deduced.items()), 0, False, Form.STATIC)))
    if matches and given:
        return max(matches, key=lambda match: match[0])[1]
    return instance


def _matches(pattern: Type | None, given: Type | None, wanted: tuple[Entity, ...], deduced: Deduced) -> bool:
    if pattern is None or given is None:
        return pattern is None
    if pattern.entity in wanted:
        asks_more = pattern.depth > given.depth or pattern.constant > given.constant
        if asks_more or pattern.form not in (Form.VALUE, given.form):
            return False
        rest = Type(given.entity, given.bound, given.depth - pattern.depth, given.constant and not pattern.constant)
        return deduced.setdefault(pattern.entity, rest) == rest
    if given.entity.flags & Flag.SPECIALISED and given.entity.name == pattern.entity.name:
        return (pattern.depth, pattern.constant) == (given.depth, given.constant)
    if (pattern.entity, pattern.depth, pattern.constant) != (given.entity, given.depth, given.constant):
        return False
    inside = dict(given.bound)
    return all(_matches(each, inside[key], wanted, deduced) for key, each in pattern.bound if key in inside)


def deduce(
    resolver: Resolver, pattern: Type | None, given: Type | None, wanted: tuple[Entity, ...], deduced: Deduced
) -> None:
    """Learns type arguments from passing a value to a parameter."""
    if pattern is None or given is None:
        return
    if pattern.entity in wanted:
        if given.depth >= pattern.depth and pattern.entity not in deduced and given.entity.name != resolver.rules.null:
            by_value = pattern.form == Form.VALUE and not given.depth
            constant = given.constant and not pattern.constant and not by_value
            form = Form.STATIC if given.form == Form.STATIC and resolver.rules.dynamic_members else Form.VALUE
            deduced[pattern.entity] = Type(given.entity, given.bound, given.depth - pattern.depth, constant, form)
    elif pattern.entity.name == UNION:
        for _, each in pattern.bound:
            deduce(resolver, each, given, wanted, deduced)
    elif pattern.bound:
        for ancestor in ancestry.ancestors(resolver, given):
            if ancestor.entity is pattern.entity:
                inside = dict(ancestor.bound)
                for key, each in pattern.bound:
                    deduce(resolver, each, inside.get(key), wanted, deduced)
                return
        if resolver.rules.dynamic_members and len(pattern.bound) == 1 and pattern.entity.flags & Flag.OUTSIDE:
            # Any iterable serves where a standard container is asked for.
            element = inference.element_of(resolver, resolver.source(pattern.entity)[0], given)
            deduce(resolver, pattern.bound[0][1], element, wanted, deduced)


def extensions(resolver: Resolver, entity: Entity) -> list[Entity]:
    """Blocks elsewhere that add members or bases to a class. Each is named `+Class`, and its `type` is the class."""
    if entity.kind not in CLASSES:
        return []
    found = []
    for group in resolver.program.homes(f"+{entity.name}").values():
        for extension in group:
            unit, declaration = resolver.source(extension)
            extended = resolver.type_of(unit, declaration.type)
            if extended is not None and extended.entity is entity:
                found.append(extension)
    # A class's own methods come before those that implement a trait.
    return sorted(found, key=lambda block: bool(resolver.source(block)[1].bases))


def rebind(resolver: Resolver, extension: Entity, extended: Type) -> Bindings:
    """The extension's own type parameters, for this instance of the class."""
    unit, declaration = resolver.source(extension)
    pattern = resolver.type_of(unit, declaration.type)
    wanted, inside = generics(resolver, extension), dict(extended.bound)
    pairs = pattern.bound if pattern else ()
    return tuple((each.entity, inside[key]) for key, each in pairs if each and each.entity in wanted and key in inside)
