"""Which declarations are one symbol, where their ids alone do not say so."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from xrefgen import limits
from xrefgen.hashing import text_key
from xrefgen.index.resolver import ancestry, overloads
from xrefgen.index.resolver.values import Entity, Type, Unit, home_of
from xrefgen.model import CLASSES, CONTAINERS, FUNCTIONS, Declaration, Flag, Kind

if TYPE_CHECKING:
    from xrefgen.index.resolver.core import Resolver

Place = tuple[int, int, str]  # A declaration's `parent`, `qualifier` and `within`.


def entity_of(resolver: Resolver, unit: Unit, number: int) -> Entity:
    entity = unit.entities.get(number)
    if entity is not None:
        return entity
    declaration = unit.declarations[number]
    name, kind, flags, symbol_id = declaration.name, declaration.kind, declaration.flags, unit.ids[number]
    if kind in (Kind.TYPE_PARAMETER, Kind.MACRO_PARAMETER) and not symbol_id:
        # Bindings name it, so every copy of the unit shares it.
        entity = resolver.made((unit.file, number), name, kind, flags)
        entity.file, entity.number = unit.file, number
    elif flags & Flag.LOCAL:
        entity = Entity(name, kind, flags, text_key(symbol_id) if symbol_id else 0, 0, unit.file, number, unit)
    else:
        doubts = resolver.doubts
        own: Entity | None
        if declaration.qualifier:
            own = resolver.remember(unit.memo, ("defined", number), None, _defined_entity, unit, number)
        else:
            own = _own_entity(resolver, unit, number)
        entity = canonical(resolver, own) if own else resolver.opaque(name)
        if resolver.doubts != doubts:
            return entity
    unit.entities[number] = entity
    return entity


def _own_entity(resolver: Resolver, unit: Unit, number: int) -> Entity:
    resolver.program.homes(unit.declarations[number].name)  # Loads the entities of that name.
    return resolver.program.names.entities.get(text_key(unit.ids[number])) or _rowless_entity(unit, number)


def _rowless_entity(unit: Unit, number: int) -> Entity:
    declaration, key = unit.declarations[number], text_key(unit.ids[number])
    entity = Entity(declaration.name, declaration.kind, declaration.flags, key, 0, unit.file, number, unit)
    rowless: Entity = unit.memo.setdefault(("rowless", number), entity)
    return rowless


def _defined_entity(resolver: Resolver, unit: Unit, number: int) -> Entity:
    """For a definition that stands outside its owner."""
    declaration = unit.declarations[number]
    if declaration.kind in CLASSES or declaration.flags & Flag.MEMBER:
        return _own_entity(resolver, unit, number)
    owner = resolver.type_of(unit, declaration.qualifier)
    declared = resolver.program.homes(declaration.name).get(home_of(owner.entity), ()) if owner else ()
    return _declaration_of(resolver, unit, number, declared) or _rowless_entity(unit, number)


def _declaration_of(resolver: Resolver, unit: Unit, number: int, declared: tuple[Entity, ...]) -> Entity | None:
    """The one among those declared that this definition defines."""
    definition = unit.declarations[number]
    if definition.kind not in FUNCTIONS:
        return next((entity for entity in declared if entity.kind > Kind.MACRO and entity.kind != Kind.IMPORT), None)
    alike = []
    for entity in declared:
        if entity.kind in FUNCTIONS:
            declaration = resolver.source(entity)[1]
            if declaration.overload == definition.overload:
                return entity
            same_constness = not (declaration.flags ^ definition.flags) & Flag.CONST
            if len(declaration.parameters) == len(definition.parameters) and same_constness:
                alike.append(entity)
    if len(alike) != 1 or not definition.qualifier:
        alike = [entity for entity in alike if overloads.same_parameters(resolver, unit, number, entity)]
    return alike[0] if len(alike) == 1 else None


def canonical(resolver: Resolver, entity: Entity) -> Entity:
    """The entity that stands for all the declarations of this one's symbol."""
    if entity.canonical is not None:
        return entity.canonical
    doubts, join = resolver.doubts, _way_to_join(resolver, entity)
    joined = resolver.remember(resolver.memo, entity, entity, join, entity) if join else entity
    if resolver.doubts == doubts:
        entity.canonical = joined
    return joined


def _way_to_join(resolver: Resolver, entity: Entity) -> Callable[[Resolver, Entity], Entity] | None:
    flags = entity.flags
    if flags & (Flag.LOCAL | Flag.OUTSIDE) or entity.unit:
        return None
    if flags & Flag.ASSIGNED:
        return _inherited
    if not resolver.rules.textual_includes:
        return None
    if entity.kind == Kind.FUNCTION:
        return None if flags & Flag.PRIVATE or entity.other_files else _prototype
    return _class_definition if entity.kind in CLASSES and not flags & Flag.DEFINITION else None


def _inherited(resolver: Resolver, entity: Entity) -> Entity:
    owner = owner_of(resolver, entity)
    homes = resolver.program.homes(entity.name)
    for ancestor in ancestry.ancestors(resolver, Type(owner))[1:] if owner and len(homes) > 1 else ():
        for other in homes.get(ancestor.entity.key, ()) if ancestor.entity.key else ():
            if other.kind != Kind.IMPORT and not other.flags & Flag.OUTSIDE:
                return canonical(resolver, other)
    return entity


def _class_definition(resolver: Resolver, entity: Entity) -> Entity:
    """A class that is only announced here may be defined in one source file, or outside its owner."""
    definitions = []
    specialised = False
    for home, group in resolver.program.homes(entity.name).items():
        for other in group:
            specialised = specialised or bool(other.flags & Flag.SPECIALISED)
            if other.kind in CLASSES and other.flags & Flag.DEFINITION and not other.flags & Flag.SPECIALISED:
                if resolver.source(other)[1].qualifier:
                    owner = owner_of(resolver, other)
                    if owner and owner.key == entity.home:
                        definitions.append(other)
                elif home == entity.home:
                    definitions.append(other)
    if not definitions and not specialised and not entity.flags & (Flag.HANDLE | Flag.MEMBER):
        entity.flags |= Flag.FOREIGN
    return definitions[0] if len(definitions) == 1 else entity


def _prototype(resolver: Resolver, entity: Entity) -> Entity:
    """A function may spell its parameters differently from its prototype, or be C on one side and C++ on the other."""
    group = resolver.program.homes(entity.name).get(entity.home, ())
    if not 1 < len(group) <= limits.RANKED_OVERLOADS:
        return entity
    others = [other for other in group if other.kind == Kind.FUNCTION and not other.flags & Flag.PRIVATE]
    if len(others) == 2 and entity.flags & Flag.OVERLOADABLE:
        plain = [other for other in others if not other.flags & Flag.OVERLOADABLE]
        if plain and not plain[0].flags & entity.flags & Flag.DEFINITION:
            return plain[0]
    prototypes = tuple(other for other in others if not other.flags & Flag.DEFINITION and other.file != entity.file)
    if not entity.flags & Flag.DEFINITION or not prototypes:
        return entity
    return _declaration_of(resolver, resolver.source(entity)[0], entity.number, prototypes) or entity


def owner_of(resolver: Resolver, entity: Entity) -> Entity | None:
    if entity.file < 0:
        return None
    unit, declaration = resolver.source(entity)
    return _owner(resolver, unit, declaration.parent, declaration.qualifier)


def _owner(resolver: Resolver, unit: Unit, parent: int, qualifier: int) -> Entity | None:
    if qualifier:
        owner = resolver.type_of(unit, qualifier)
        return owner.entity if owner and owner.entity.file >= 0 else None
    return entity_of(resolver, unit, parent) if parent >= 0 else None


def may_differ(declaration: Declaration) -> bool:
    """Whether its symbol may be described by another declaration."""
    if declaration.qualifier or declaration.flags & Flag.ASSIGNED:
        return True
    return not declaration.flags & Flag.PRIVATE if declaration.kind == Kind.FUNCTION else declaration.kind in CLASSES


def describe(resolver: Resolver, unit: Unit, number: int) -> tuple[str, str, int, int]:
    """The id, qualified name, owner's key and kind of the symbol that a declaration declares."""
    declaration = unit.declarations[number]
    if may_differ(declaration):
        entity = entity_of(resolver, unit, number)
        if entity.file >= 0:
            unit, declaration = resolver.source(entity)
            number = entity.number
    prefix, owner = prefix_of(resolver, unit, _place(declaration))
    return unit.ids[number], prefix + declaration.name, owner, declaration.kind


def _place(declaration: Declaration) -> Place:
    return declaration.parent, declaration.qualifier, declaration.within


def prefix_of(resolver: Resolver, unit: Unit, place: Place) -> tuple[str, int]:
    """How the qualified names of what is declared there begin, and their owner's key."""
    return resolver.remember(unit.memo, place, ("", 0), _prefix, unit, place)


def _prefix(resolver: Resolver, unit: Unit, place: Place) -> tuple[str, int]:
    (parent, qualifier, within), separator = place, resolver.rules.separator
    owner = _owner(resolver, unit, parent, qualifier)
    while owner is not None and owner.flags & Flag.LOCAL and owner.kind != Kind.TYPE_PARAMETER:
        owner = owner_of(resolver, owner)
    if owner is not None and owner.kind == Kind.EXTENSION:
        extended = resolver.type_of(unit, resolver.source(owner)[1].type)
        if extended is None or extended.entity.flags & (Flag.OUTSIDE | Flag.LOCAL):
            return _prefix(resolver, unit, _place(unit.declarations[owner.number]))[0] + owner.name[1:] + separator, 0
        owner = extended.entity
    if owner is None or owner.file < 0 or not owner.key:
        return (within + separator if within else ""), 0
    qualified = describe(resolver, resolver.source(owner)[0], owner.number)[1]
    if owner.flags & Flag.TRANSPARENT or (owner.kind in CONTAINERS and not owner.name):
        return qualified.removesuffix(owner.name), owner.key
    return qualified + separator, owner.key
