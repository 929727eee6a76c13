"""The paper's fine-tuned models: BERT, BERT_Q and BERT_A."""
