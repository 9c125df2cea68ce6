# English prompts, model-written. They also serve every language that has no file here. See et.yaml for the keys.
answer: "Answer:"
passage: "Text: $context"
reply_by_letter: 'Reply in the form "Answer: X", where X is one of the letters $letters.'
reply_by_text: 'Reply in the form "Answer: X", where X is the exact text of the option.'
several_true: Several options may be true; give one of them.
numbers: {ainsus: singular, mitmus: plural}

choice:
  - {instruction: Answer the multiple-choice question., body: "Question: $question", options: "Options:", cue: "Answer:"}
  - {instruction: Read the task and choose the right option., body: "Task: $question", options: "Choices:", cue: "Right answer:"}
  - {instruction: "Which of the following options is right?", body: "$question", options: "", cue: "Answer:"}
  - {instruction: You are taking a test. Find the best answer., body: "Test question: $question", options: "Alternatives:", cue: "Best answer:"}
  - {instruction: Please help me find the right answer., body: "This was asked: $question", options: "These answers were offered:", cue: The right answer is}

classification:
  - {instruction: Classify the text., body: "Text: $text", options: "Possible classes:", cue: "Class:"}
  - {instruction: Read the text and choose its label., body: "Text to read: $text", options: "Labels:", cue: "Fitting label:"}
  - {instruction: "Which category does this text belong to?", body: "$text", options: "Categories:", cue: "Category:"}
  - {instruction: You sort texts. Find the best class for this one., body: "Text to sort: $text", options: "Classes:", cue: "Best class:"}
  - {instruction: Please help me decide which option describes this text best., body: "This was written: $text", options: "Options:", cue: This text is best described as}

declension:
  - instruction: Put the phrase into the given number and case.
    body: "Phrase: $phrase\nForm: $number $case"
    cue: "Inflected phrase:"
    reply: 'Reply in the form "Answer: X", where X is the inflected phrase.'
words:
  - instruction: Find the word that this definition describes, in the definition's language.
    body: "Definition: $definitions"
    cue: "Word:"
    reply: 'Reply in the form "Answer: X", where X is one word or expression in its dictionary form.'
span:
  - instruction: Answer the question from the text.
    body: "Question: $question"
    cue: "Answer:"
    reply: 'Reply in the form "Answer: X", where X is the shortest stretch of the text that answers it.'
grammar:
  - instruction: Correct the language errors in the text. Change as little as you can; with no errors, repeat the text.
    body: "Original text: $text"
    cue: "Corrected text:"
    reply: 'Reply in the form "Answer: X", where X is the whole corrected text. Do not explain.'
speakers:
  - instruction: Find the full names of all who speak in the transcript. Leave out those who are only spoken of.
    body: "Transcript: $text"
    cue: "Speakers:"
    reply: 'Reply in the form "Answer: X", where X is a JSON list of the names.'
summary:
  - instruction: Summarise the news story in a few sentences, in its own language.
    body: "Story: $text"
    cue: "Summary:"
    reply: 'Reply in the form "Answer: X", where X is the summary.'
headline:
  - instruction: Write a headline for the news story, in its own language.
    body: "Story: $text"
    cue: "Headline:"
    reply: 'Reply in the form "Answer: X", where X is one headline.'
description:
  - instruction: Describe the news story in one sentence, in its own language.
    body: "Story: $text"
    cue: "Description:"
    reply: 'Reply in the form "Answer: X", where X is the description.'
