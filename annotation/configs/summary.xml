{% extends "base.xml" %}
{% from "parts.xml" import box %}
{% block fields %}
{{ box("text", 12) }}
{{ box("answers", 5, caption="summaries") }}
{% endblock %}
