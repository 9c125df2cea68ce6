{% extends "base.xml" %}
{% from "parts.xml" import box %}
{% block fields %}
{{ box("definitions", 4) }}
{{ box("word", 1) }}
{{ box("answers", 4, caption="synonyms") }}
{% endblock %}
