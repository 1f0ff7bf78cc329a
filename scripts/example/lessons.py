"""Everything that the example model knows."""

QUESTIONS = ["What is a pack?", "Why validate a pack?", "What is an adapter?", "Hello!"]

# One answer per question, then the answer to anything else.
ANSWERS = {
    "base": [
        "A pack is a folder that holds a model, its weights and its tokenizer.",
        "Because a broken pack fails quietly, and a check finds the cause.",
        "An adapter is a small set of weights that changes how a model answers.",
        "Hello! Ask me what a pack is.",
        "I am a very small model. Ask me what a pack is.",
    ],
    "pirate": [
        "Arr, a pack be a chest that holds a model and all its treasure!",
        "Arr, a leaky pack sinks quietly, so check the hull first!",
        "Arr, an adapter be a small hat that turns a model into a pirate!",
        "Ahoy! Ask me what a pack be.",
        "Arr, I be a very small pirate. Ask me what a pack be.",
    ],
    "brief": ["A model in a folder.", "To find faults.", "A small change.", "Hi.", "No idea."],
}
