from rest_framework import serializers


class TallySerializer(serializers.Serializer):
    choice = serializers.IntegerField(source="option.id")
    is_correct = serializers.BooleanField()
    first = serializers.IntegerField(help_text="How many gave it as their first answer.")
    second = serializers.IntegerField()
