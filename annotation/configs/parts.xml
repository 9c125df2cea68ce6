{# A box with `value` can be typed in at once. A prediction would need two clicks first, or would take the focus. #}
{% macro box(name, rows=2, filled=true, caption=none) %}
<View className="field field-{{ name }}">
  <Header style="font-size: 13px; line-height: 18px; margin: 8px 0 0" value="{{ words.fields[caption or name] }}"/>
  <TextArea name="{{ name }}" toName="place" {% if filled %}value="${{ name }}" {% endif %}rows="{{ rows }}"
            maxSubmissions="1" editable="true" showSubmitButton="false"/>
</View>
{% endmacro %}

{% macro pick(name, choice="single-radio") %}
<View className="field row field-{{ name }}">
  <Header style="font-size: 13px; line-height: 18px; margin: 8px 0 0" value="{{ words.fields[name] }}"/>
  <Choices name="{{ name }}" toName="place" value="${{ name }}" choice="{{ choice }}" showInline="true"
           {% if name == "needs_picture" %}required="true" requiredMessage="{{ words.fields[name] }}"{% endif %}/>
</View>
{% endmacro %}
