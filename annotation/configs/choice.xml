{% extends "base.xml" %}
{% from "parts.xml" import box, pick %}
{% block fields %}
{{ box("context", 3) }}
{{ box("question", 3) }}
{{ box("options", 5) }}
{{ pick("answer") }}
{{ pick("needs_picture") }}
{% endblock %}
{% block extras %}
<Collapse>
  <Panel value="{{ words.fields.split_or_merge }}">
    <View>
      {{ box("more", 6, filled=false) }}
      <View className="field field-merge">
        <Header style="font-size: 13px; line-height: 18px; margin: 8px 0 0" value="{{ words.fields.merge }}"/>
        <Choices name="merge" toName="place" choice="single" showInline="true">
          {% for name, caption in words.merge.items() %}
          <Choice value="{{ caption }}" alias="{{ name }}"/>
          {% endfor %}
        </Choices>
        <Text name="neighbours" value="$neighbours" selectionEnabled="false"/>
      </View>
    </View>
  </Panel>
</Collapse>
{% endblock %}
