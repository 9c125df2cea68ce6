{% extends "base.xml" %}
{% from "parts.xml" import box %}
{% block fields %}
{{ box("text", 12) }}
{{ box("names", 4) }}
{% endblock %}
