{% extends "base.xml" %}
{% from "parts.xml" import box, pick %}
{% block fields %}
{{ box("context", 3) }}
{{ box("question", 3) }}
{{ box("options", 5) }}
{{ pick("correct", "multiple") }}
{{ pick("needs_picture") }}
{% endblock %}
