{% extends "base.xml" %}
{% from "parts.xml" import box %}
{% block fields %}
{{ box("context", 10) }}
{{ box("question") }}
{{ box("answers", 3, caption="spans") }}
{% endblock %}
