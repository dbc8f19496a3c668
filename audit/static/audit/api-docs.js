const page = document.getElementById("docs");
SwaggerUIBundle({ url: page.dataset.openapi, domNode: page, deepLinking: true, validatorUrl: null });
