"""What a class's work says to its teacher: lines of reasoning, question quality and students' habits."""
