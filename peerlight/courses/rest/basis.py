from typing import Any

from rest_framework import serializers

from peerlight.courses.basis import basis_of, merge


class BasisField(serializers.RegexField):
    def __init__(self, **kwargs: Any) -> None:
        kwargs.setdefault("required", False)
        kwargs.setdefault("help_text", "Send back the one that you read, and a write will not undo newer work.")
        super().__init__(r"^[^,]+:[0-9a-f]{12}(,[^,]+:[0-9a-f]{12})*$", max_length=10_000, **kwargs)


class _OwnBasis(BasisField):
    def get_attribute(self, instance: Any) -> str:
        return basis_of(self.parent.stored(instance))  # type: ignore[attr-defined]


class BasedSerializer(serializers.Serializer):
    # Adds `basis` to what is read, and merges a write that sends it back. To write, give it the stored instance.
    # This is no docstring, because the schema would show it for every subclass.

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"basis": _OwnBasis()}

    def stored(self, instance: Any) -> dict[str, Any]:
        both_ways = (field.source for field in self.fields.values() if not (field.read_only or field.write_only))
        return {str(name): getattr(instance, str(name)) for name in both_ways if name != "basis"}

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        sent = super().to_internal_value(data)
        basis = sent.pop("basis", None)
        return sent if self.instance is None else merge(basis, sent, self.stored(self.instance))
