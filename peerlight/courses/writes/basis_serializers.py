from typing import Any, cast

from rest_framework import serializers

from peerlight.courses.writes.basis import basis_of, merge, require_current


class BasisField(serializers.RegexField):
    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("required", False)
        kwargs.setdefault("help_text", "Send back the one that you read, and a write will not undo newer work.")
        super().__init__(r"^[^,]+:[0-9a-f]{12}(,[^,]+:[0-9a-f]{12})*$", max_length=10_000, **kwargs)


class _OwnBasis(BasisField):
    def get_attribute(self, instance: Any) -> str:
        # An id has the digest of its row, and needs no query.
        return basis_of({name: instance.serializable_value(name) for name in cast(BasedSerializer, self.parent).edited})


class BasedSerializer(serializers.Serializer):
    # Adds `basis` to what is read, and merges a write that sends it back. To write, give it the stored row.
    # This is no docstring, because the schema would show it for every subclass.

    # False where the fields only make sense together, so that any newer value is a conflict.
    merges = True

    @property
    def edited(self) -> list[str]:
        both_ways = (field.source for field in self.fields.values() if not (field.read_only or field.write_only))
        return [str(name) for name in both_ways if name != "basis"]

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"basis": _OwnBasis()}

    def to_internal_value(self, data: Any) -> Any:
        sent = super().to_internal_value(data)
        basis = sent.pop("basis", None)
        if basis is None or self.instance is None:
            return sent
        stored = {name: getattr(self.instance, name) for name in self.edited}
        if not self.merges:
            require_current(basis, sent, stored)
        return merge(basis, sent, stored)
