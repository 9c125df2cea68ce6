{% extends "base.xml" %}
{% from "parts.xml" import box, pick %}
{% block fields %}
{{ box("text", 6) }}
{{ box("labels", 5) }}
{{ pick("label") }}
{% endblock %}
