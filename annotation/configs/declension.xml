{% extends "base.xml" %}
{% from "parts.xml" import box %}
{% block fields %}
{{ box("phrase", 1) }}
{{ box("number", 1) }}
{{ box("case", 1) }}
{{ box("answers", 4, caption="forms") }}
{% endblock %}
