{% extends "base.xml" %}
{% from "parts.xml" import box %}
{% block fields %}
{{ box("text", 3, caption="sentence") }}
{{ box("answers", 4, caption="corrections") }}
{% endblock %}
