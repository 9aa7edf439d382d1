"""The `modules` view, and the words for modules and layers that explanations share with it."""
