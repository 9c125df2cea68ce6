{% from "parts.xml" import box %}
<View>
  <Style>
    .sides { display: flex; flex-wrap: wrap; gap: 0 20px; align-items: flex-start; }
    .source { flex: 1 1 380px; min-width: 0; min-height: 260px; max-height: 75vh; overflow: hidden auto; }
    .form { flex: 1 1 420px; min-width: 0; }
    .place { opacity: 0.7; font-size: 13px; }
    .doubts { border-left: 4px solid #e8a33d; background: rgba(232, 163, 61, 0.12); padding: 2px 10px; margin: 4px 0 8px; }
    .doubts * { font-size: 14px; }
    .field textarea { field-sizing: content; max-height: 45vh; }
    .field .ant-form-item, .field .lsf-choices { margin: 0; }
    .row { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: baseline; }
    .labels .field { flex: 1 1 100px; }
    {# The guideline's dialog, where Label Studio leaves no margins or bullets. #}
    .lsf-modal-ls__body :is(h1, h2, p, ol, ul) { margin: 0 0 0.6em; }
    .lsf-modal-ls__body :is(ol, ul) { list-style: revert; padding-left: 1.4em; }
    .task-key { display: none; }
  </Style>
  <View className="place"><Text name="place" value="$place" selectionEnabled="false"/></View>
  <View className="doubts"><Text name="doubts" value="$doubts" selectionEnabled="false"/></View>
  <View className="sides">
    {% if with_crops %}
    <View className="source">
      <Image name="crop" value="$crop" zoom="true" zoomControl="true" maxWidth="100%" maxHeight="8000px"/>
    </View>
    {% endif %}
    <View className="form">
      {% block fields %}{% endblock %}
      <View className="field field-verdict">
        <Header style="font-size: 13px; line-height: 18px; margin: 8px 0 0" value="{{ words.fields.verdict }}"/>
        <Choices name="verdict" toName="place" choice="single-radio" showInline="true" required="true">
          {% for name, caption in words.verdicts.items() %}
          <Choice value="{{ caption }}" alias="{{ name }}"{% if name == "accept" %} selected="true"{% endif %}/>
          {% endfor %}
        </Choices>
      </View>
      <View className="row labels">
        {{ box("level", 1) }}
        {{ box("category", 1) }}
        {{ box("topics") }}
        {{ box("note", filled=false) }}
      </View>
      {% block extras %}{% endblock %}
    </View>
  </View>
  {# Comes back with the annotation, and so shows which task's text it holds. #}
  <View className="task-key"><TextArea name="task" toName="place" value="$task" maxSubmissions="1"/></View>
</View>
