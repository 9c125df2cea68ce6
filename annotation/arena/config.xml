<View>
  <Style>
    .question { font-size: 17px; font-weight: 600; }
    .replies { display: flex; gap: 16px; margin: 8px 0 12px; }
    .reply { flex: 1 1 0; min-width: 0; max-height: 60vh; overflow: hidden auto; overflow-wrap: anywhere; padding: 0 14px 10px; border: 1px solid rgba(128, 128, 128, 0.4); border-radius: 6px; }
    .task-key { display: none; }
    .lsf-modal-ls__body :is(p, ol) { margin: 0 0 0.6em; }
    .lsf-modal-ls__body ol { list-style: revert; padding-left: 1.4em; }
  </Style>
  <View className="question"><Text name="question" value="$question" selectionEnabled="false"/></View>
  <View className="replies">
    {% for side in ("left", "right") %}
    <View className="reply reply-{{ side }}">
      <Header size="5" value="{{ words.sides[side] }}"/>
      <Text name="{{ side }}" value="${{ side }}" selectionEnabled="false"/>
    </View>
    {% endfor %}
  </View>
  <Header size="5" value="{{ words.ask }}"/>
  <Choices name="winner" toName="question" choice="single-radio" showInline="true" required="true">
    {% for name, caption in words.winners.items() %}
    <Choice value="{{ caption }}" alias="{{ name }}"/>
    {% endfor %}
  </Choices>
  {# Comes back with the vote, and so shows which pair was on the screen. #}
  <View className="task-key"><TextArea name="task" toName="question" value="$task" maxSubmissions="1"/></View>
</View>
